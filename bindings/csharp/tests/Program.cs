#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Elevation;

namespace ElevationTests
{
    /// <summary>Runs each public method of each class whose name ends in "Tests", and then each snippet of the manual.
    /// The same source runs under Mono and .NET, with no package.</summary>
    internal static class Program
    {
        private const BindingFlags Own = BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly;

        private static int Main()
        {
            Console.WriteLine(Type.GetType("Mono.Runtime") != null ? "Mono" : $".NET {Environment.Version}");
            IEnumerable<Type> classes = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal));
            MethodInfo[] tests = classes.Append(typeof(Manual)).SelectMany(type => type.GetMethods(Own)).ToArray();
            int failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"  {tests.Length - failures} of {tests.Length} passed");
            return failures == 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            using Context context = new();
            using Map map = context.Generate(new() { Seed = 7 });
            object[] arguments = { context, map, map.Terrain(context) };
            try
            {
                test.Invoke(null, arguments.Take(test.GetParameters().Length).ToArray());
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"  FAILED {test.DeclaringType?.Name}.{test.Name}: {failure.InnerException}");
                return false;
            }
        }
    }

    internal static class Expect
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"expected {expected}, and got {actual}");
            }
        }

        public static void True(bool condition) => Equal(true, condition);

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T failure)
            {
                return failure;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        /// <summary>Returns the message.</summary>
        public static string Fails(Status status, Action action)
        {
            ElevationException failure = Throws<ElevationException>(action);
            Equal(status, failure.Status);
            return failure.Message;
        }

        public static void Refuses(string argument, Action action) =>
            Equal(argument, Throws<ArgumentException>(action).ParamName);

        /// <summary>The bytes of managed memory that an action takes.</summary>
        public static long Garbage(Action action)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
