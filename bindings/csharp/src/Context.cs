#nullable enable
using System;

namespace Elevation
{
    /// <summary>A call failed. The message is the library's.</summary>
    public sealed class ElevationException : Exception
    {
        internal ElevationException(Status status, string message) : base(message) => Status = status;

        /// <summary>What kind of failure it was.</summary>
        public Status Status { get; }
    }

    public sealed unsafe partial class Context
    {
        /// <summary>The call that is in it.</summary>
        internal Call? User;

        /// <summary>Takes its memory from the C runtime.</summary>
        public Context() : this(Create(null)) { }

        /// <summary>Takes its memory from two native functions. They must outlast all that is made through it, and may
        /// be called on the finaliser's thread.</summary>
        public Context(Allocator allocator) : this(Create(&allocator)) { }

        private static Native.ElvContext* Create(Allocator* allocator)
        {
            Native.ElvContext* context = Native.elv_context_create(allocator);
            return context != null
                ? context
                : throw new ElevationException(Status.OutOfMemory, "no memory for a context");
        }
    }

    /// <summary>Constants, and the calls that need no context.</summary>
    public static partial class Library { }

    /// <summary>A page is named by a key, and every <c>uint</c> is one.</summary>
    public static partial class PageKey { }

    /// <summary>A <see cref="PageStorage"/> in one memory-mapped file.</summary>
    public static partial class WorldFile { }

    /// <summary>The C interface as it is: no checks, no exceptions, and nothing to marshal.</summary>
    public static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string FileName = "__Internal";
#else
        private const string FileName = "elevation_c";
#endif
    }
}
