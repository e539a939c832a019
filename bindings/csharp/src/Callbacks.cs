#nullable enable
using System;
using System.Runtime.InteropServices;
using static Elevation.Native;

namespace Elevation
{
    /// <summary>Pages in your own archive, database or server, for <see cref="PageStorage.Create"/>. Level 0 is a page,
    /// and any other a coarse page. Worlds only read it, unless it is an <see cref="IPageStore"/> too.</summary>
    public interface IPageReader
    {
        /// <summary>Otherwise the level is always 0. It is asked once.</summary>
        bool KeepsCoarsePages { get; }

        /// <summary>Point queries call this, so it must be quick.</summary>
        bool Contains(uint key, int level);

        /// <summary>Copies the bytes last written to <paramref name="output"/>, which has room for any page. Return
        /// false while you fetch them in the background, and the next <see cref="World.Stream(Context, Point2, long)"/>
        /// asks again. If this throws, the page counts as damaged.</summary>
        bool TryRead(uint key, int level, Span<byte> output, out int count);
    }

    /// <summary>Pages that worlds may also change. A method that throws must have changed nothing.</summary>
    public interface IPageStore : IPageReader
    {
        /// <summary>Adds or replaces a page.</summary>
        void Write(uint key, int level, ReadOnlySpan<byte> bytes);

        /// <summary>Removes a page.</summary>
        void Erase(uint key, int level);

        /// <summary>Makes all writes and erasures since the last commit permanent, or none.</summary>
        void Commit();
    }

    /// <summary>The ground where a world has no page. It writes the height in tiles of every <paramref name="step"/>th
    /// corner from <paramref name="origin"/> on, as <see cref="Context.GenerateHills"/> does, or NaN for no ground. A
    /// corner must get the same bits at every step. Return false to be asked again later.</summary>
    public delegate bool HorizonSource(Corner origin, int step, Grid<float> heights);

    /// <summary>Called after each step. Return false to stop there, and keep what is done.</summary>
    public delegate bool ErosionProgress(int stepsDone);

    /// <summary>Your engine's ray cast, in its own space: the first point of ground on a segment, or null.</summary>
    public delegate Point3? RayCast(Point3 from, Point3 to);

    /// <summary>What the library calls back. No exception may pass through native code, so each is handed to the
    /// running <see cref="Call"/>, which throws it once the library has returned.</summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int KeyFunction(IntPtr user, uint key, int level);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int ReadFunction(IntPtr user, uint key, int level, byte* output, nuint capacity, nuint* count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int WriteFunction(IntPtr user, uint key, int level, byte* bytes, nuint count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int CommitFunction(IntPtr user);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int FillFunction(IntPtr user, Corner* origin, int step, ElvGrid* heights);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int ProgressFunction(IntPtr user, int stepsDone);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int CastFunction(IntPtr user, Point3* from, Point3* to, Point3* hit);

        private static readonly void* contains = Pointer<KeyFunction>(Contains);
        private static readonly void* read = Pointer<ReadFunction>(Read);
        private static readonly void* write = Pointer<WriteFunction>(Write);
        private static readonly void* erase = Pointer<KeyFunction>(Erase);
        private static readonly void* commit = Pointer<CommitFunction>(Commit);
        private static readonly void* fill = Pointer<FillFunction>(Fill);
        private static readonly void* progress = Pointer<ProgressFunction>(Progress);
        private static readonly void* cast = Pointer<CastFunction>(Cast);

        public static ElvPageCallbacks* ToNative(Call call, IPageReader pages) => call.Store(new ElvPageCallbacks
        {
            size = (uint)sizeof(ElvPageCallbacks),
            keeps_coarse_pages = pages.KeepsCoarsePages ? 1 : 0,
            user = call.Use(new Kept(pages)),
            contains = contains,
            read = read,
            write = pages is IPageStore ? write : null,
            erase = pages is IPageStore ? erase : null,
            commit = pages is IPageStore ? commit : null,
        });

        public static ElvHorizonSource* ToNative(Call call, HorizonSource? source) =>
            source == null ? null : call.Store(new ElvHorizonSource { user = call.Use(new Kept(source)), fill = fill });

        public static ElvRayCaster* ToNative(Call call, RayCast caster)
        {
            call.Callback = caster;
            return call.Store(new ElvRayCaster { cast = cast });
        }

        public static void* ToNative(Call call, ErosionProgress? callback)
        {
            call.Callback = callback;
            return callback == null ? null : progress;
        }

        /// <summary>The pointer lasts only as long as the delegate, so that is kept for good.</summary>
        private static void* Pointer<T>(T function) where T : Delegate
        {
            _ = GCHandle.Alloc(function);
            return (void*)Marshal.GetFunctionPointerForDelegate(function);
        }

        private static int Fail(Exception failure)
        {
            Call.Running?.Fail(failure);
            return (int)Status.Io;
        }

        [MonoPInvokeCallback(typeof(KeyFunction))]
        private static int Contains(IntPtr user, uint key, int level)
        {
            try
            {
                return ((IPageReader)Kept.At(user).Target).Contains(key, level) ? 1 : 0;
            }
            catch (Exception failure)
            {
                _ = Fail(failure);
                return 1; // A page that was taken for absent could be made anew, over the real one.
            }
        }

        [MonoPInvokeCallback(typeof(ReadFunction))]
        private static int Read(IntPtr user, uint key, int level, byte* output, nuint capacity, nuint* count)
        {
            try
            {
                IPageReader pages = (IPageReader)Kept.At(user).Target;
                if (!pages.TryRead(key, level, new Span<byte>(output, (int)capacity), out int length))
                {
                    return (int)Status.Busy;
                }
                *count = checked((nuint)length);
                return (int)Status.Ok;
            }
            catch (Exception failure)
            {
                return Fail(failure);
            }
        }

        [MonoPInvokeCallback(typeof(WriteFunction))]
        private static int Write(IntPtr user, uint key, int level, byte* bytes, nuint count)
        {
            try
            {
                ((IPageStore)Kept.At(user).Target).Write(key, level, new ReadOnlySpan<byte>(bytes, (int)count));
                return (int)Status.Ok;
            }
            catch (Exception failure)
            {
                return Fail(failure);
            }
        }

        [MonoPInvokeCallback(typeof(KeyFunction))]
        private static int Erase(IntPtr user, uint key, int level)
        {
            try
            {
                ((IPageStore)Kept.At(user).Target).Erase(key, level);
                return (int)Status.Ok;
            }
            catch (Exception failure)
            {
                return Fail(failure);
            }
        }

        [MonoPInvokeCallback(typeof(CommitFunction))]
        private static int Commit(IntPtr user)
        {
            try
            {
                ((IPageStore)Kept.At(user).Target).Commit();
                return (int)Status.Ok;
            }
            catch (Exception failure)
            {
                return Fail(failure);
            }
        }

        [MonoPInvokeCallback(typeof(FillFunction))]
        private static int Fill(IntPtr user, Corner* origin, int step, ElvGrid* heights)
        {
            Kept kept = Kept.At(user);
            try
            {
                bool filled = ((HorizonSource)kept.Target)(*origin, step, new Grid<float>(*heights, kept));
                return (int)(filled ? Status.Ok : Status.Busy);
            }
            catch (Exception failure)
            {
                return Fail(failure);
            }
            finally
            {
                ++kept.GridMoves; // So a source that holds on to the grid cannot use it.
            }
        }

        [MonoPInvokeCallback(typeof(ProgressFunction))]
        private static int Progress(IntPtr user, int stepsDone)
        {
            try
            {
                return ((ErosionProgress)Call.Running!.Callback!)(stepsDone) ? 1 : 0;
            }
            catch (Exception failure)
            {
                _ = Fail(failure);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(CastFunction))]
        private static int Cast(IntPtr user, Point3* from, Point3* to, Point3* hit)
        {
            try
            {
                Call call = Call.Running!;
                Point3? point = call.HasFailed ? null : ((RayCast)call.Callback!)(*from, *to);
                *hit = point.GetValueOrDefault();
                return point.HasValue ? 1 : 0;
            }
            catch (Exception failure)
            {
                _ = Fail(failure);
                return 0;
            }
        }

        /// <summary>What a handle goes on calling. That handle holds it, and native code only weakly: a store often
        /// holds its own world, and a strong hold would then keep both from the finaliser.</summary>
        private sealed class Kept : Handle
        {
            public Kept(object target) : base(null, isLent: false)
            {
                Target = target;
                SetHandle(GCHandle.ToIntPtr(GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection)));
            }

            public object Target { get; }

            public static Kept At(IntPtr user) => (Kept)GCHandle.FromIntPtr(user).Target!;

            private protected override void Destroy() => GCHandle.FromIntPtr(handle).Free();
        }

        /// <summary>IL2CPP calls back only to static methods that bear an attribute of this name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
