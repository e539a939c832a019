#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Elevation
{
    /// <summary>Your engine's ray cast, in its own space: the first point of ground on a segment, or null.</summary>
    public delegate Point3? RayCast(Point3 from, Point3 to);

    public sealed unsafe partial class Context
    {
        /// <summary>Fills rows of <paramref name="width"/> tiles with the heights of a scene, and returns how many rays
        /// hit nothing. If <paramref name="cast"/> throws, so does this, and the remaining rays miss.</summary>
        public ulong Trace(
            RayCast cast, in Frame? frame, Span<TracedTile> output, int width, in TraceOptions? options = null)
        {
            Call.Require(cast, nameof(cast));
            Tracing tracing = new(cast);
            GCHandle user = GCHandle.Alloc(tracing);
            try
            {
                ulong missed = Trace(new RayCaster((IntPtr)user, Tracing.Function), frame, output, width, options);
                tracing.Failure?.Throw();
                return missed;
            }
            finally
            {
                user.Free();
            }
        }

        /// <summary>No exception may pass through native code, and IL2CPP calls back only to static methods that bear
        /// an attribute of this name.</summary>
        private sealed class Tracing
        {
            private static readonly NativeCast callback = Cast;
            private readonly RayCast cast;

            public Tracing(RayCast cast) => this.cast = cast;

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            private delegate int NativeCast(IntPtr user, Point3* from, Point3* to, Point3* hit);

            public static IntPtr Function => Marshal.GetFunctionPointerForDelegate(callback);

            public ExceptionDispatchInfo? Failure { get; private set; }

            [MonoPInvokeCallback(typeof(NativeCast))]
            private static int Cast(IntPtr user, Point3* from, Point3* to, Point3* hit)
            {
                Tracing tracing = (Tracing)GCHandle.FromIntPtr(user).Target!;
                try
                {
                    Point3? point = tracing.Failure == null ? tracing.cast(*from, *to) : null;
                    *hit = point.GetValueOrDefault();
                    return point.HasValue ? 1 : 0;
                }
                catch (Exception failure)
                {
                    tracing.Failure = ExceptionDispatchInfo.Capture(failure);
                    return 0;
                }
            }

            [AttributeUsage(AttributeTargets.Method)]
            private sealed class MonoPInvokeCallbackAttribute : Attribute
            {
                public MonoPInvokeCallbackAttribute(Type type) => Type = type;

                public Type Type { get; }
            }
        }
    }
}
