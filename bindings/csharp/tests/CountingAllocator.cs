#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Threading;
using Elevation;

namespace ElevationTests
{
    /// <summary>Tells what the library has taken and not yet given back.</summary>
    internal static class CountingAllocator
    {
        private delegate IntPtr Allocate(IntPtr user, UIntPtr size, UIntPtr alignment);
        private delegate void Deallocate(IntPtr user, IntPtr memory, UIntPtr size, UIntPtr alignment);

        private static readonly ConcurrentDictionary<IntPtr, IntPtr> unaligned = new();
        private static readonly Allocate allocate = (_, size, alignment) =>
        {
            IntPtr memory = Marshal.AllocHGlobal((nint)((long)size + (long)alignment));
            IntPtr aligned = (nint)(((long)memory + (long)alignment - 1) & -(long)alignment);
            unaligned[aligned] = memory;
            return aligned;
        };
        private static readonly Deallocate deallocate = (_, aligned, _, _) =>
        {
            Expect.True(unaligned.TryRemove(aligned, out IntPtr memory));
            Marshal.FreeHGlobal(memory);
        };

        public static int Blocks => unaligned.Count;

        public static Context NewContext() => new(new Allocator(
            IntPtr.Zero,
            Marshal.GetFunctionPointerForDelegate(allocate),
            Marshal.GetFunctionPointerForDelegate(deallocate)));

        /// <summary>Runs an action, and then finalises all that it dropped. It has a thread of its own, since Mono
        /// takes any stale word on a stack for a reference.</summary>
        public static void RunAndCollect(Action action)
        {
            Exception? failure = null;
            Thread thread = new(() =>
            {
                try
                {
                    action();
                }
                catch (Exception thrown)
                {
                    failure = thrown;
                }
            });
            thread.Start();
            thread.Join();
            for (int i = 0; i < 3; ++i)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            Expect.Equal(null, failure);
        }
    }
}
