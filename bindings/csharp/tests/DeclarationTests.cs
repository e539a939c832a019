#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Elevation;

namespace ElevationTests
{
    /// <summary>Compares the runtime's view of the binding with what a C compiler and the linker wrote down.</summary>
    internal static class DeclarationTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public static void EveryExportedSymbolIsBoundAndNoOther()
        {
            string[] exported = File.ReadAllLines("symbols.txt");
            string[] bound = typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static)
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))
                .Select(method => method.Name).ToArray();
            Expect.Equal("", string.Join(" ", exported.Except(bound).Concat(bound.Except(exported))));
            Expect.True(bound.Contains("elv_version"));
            Console.WriteLine($"  {bound.Length} functions are both exported and bound");
        }

        /// <summary>A line is a struct's name and size, and then each field's name, offset and size.</summary>
        public static void EveryStructIsLaidOutAsInC()
        {
            string[] lines = File.ReadAllLines("layout.txt");
            foreach (string line in lines)
            {
                string name = line.Split(' ')[0];
                Type type = typeof(Native).GetNestedType(name)
                    ?? typeof(Native).Assembly.GetType("Elevation." + name[3..]);
                string fields = string.Concat(type.GetFields(Fields).OrderBy(field => field.MetadataToken)
                    .Select(field => $" {field.Name} {Marshal.OffsetOf(type, field.Name)} {SizeOf(field.FieldType)}"));
                Expect.Equal(Plain(line), Plain($"{name} {SizeOf(type)}{fields}"));
                Expect.Equal(SizeOf(type), Marshal.SizeOf(type));
            }
            Expect.True(lines.Contains("ElvTile 8 x 0 4 y 4 4"));
            Console.WriteLine($"  {lines.Length} structs have C's sizes and offsets");
        }

        /// <summary>No test calls most functions, yet each must link, and each struct find its defaults.</summary>
        public static void EveryFunctionLinksAndEveryTypeStarts()
        {
            Marshal.PrelinkAll(typeof(Native));
            foreach (Type type in typeof(Native).Assembly.GetExportedTypes().Where(type => !type.IsGenericType))
            {
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            }
        }

        private static string Plain(string names) => names.Replace("_", "").ToUpperInvariant();

        private static int SizeOf(Type type) => type.IsPointer ? IntPtr.Size
            : (int)typeof(DeclarationTests)
                .GetMethod(nameof(SizeInMemory), BindingFlags.NonPublic | BindingFlags.Static)
                .MakeGenericMethod(type).Invoke(null, null);

        private static unsafe int SizeInMemory<T>() where T : unmanaged => sizeof(T);
    }
}
