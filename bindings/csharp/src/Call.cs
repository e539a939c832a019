#nullable enable
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Elevation
{
    /// <summary>Holds, pins or copies all that one call into the library is given, until that call returns. Each thread
    /// has a chain of them, for calls from within callbacks, and uses those again, so they make no garbage.</summary>
    internal sealed unsafe class Call : IDisposable
    {
        [ThreadStatic]
        private static Call? idle;

        private readonly Call? outer;
        private readonly int thread = Environment.CurrentManagedThreadId;
        private readonly List<Handle> held = new(32);
        private readonly List<(Handle Handle, bool MovesGrids)> changing = new(8);
        private readonly List<MemoryHandle> pins = new(8);
        private readonly List<Layer<byte>> blocks = new();
        private Call? inner;
        private Context? entered;
        private ExceptionDispatchInfo? failure;
        private int block;
        private int used;

        private Call(Call? outer) => this.outer = outer;

        /// <summary>The one from within which the library is calling back.</summary>
        public static Call? Running => idle?.outer;

        /// <summary>One that no handle keeps.</summary>
        public Delegate? Callback { get; set; }

        public bool HasFailed => failure != null;

        public int Held => held.Count;

        public static Call Begin()
        {
            Call call = idle ?? new Call(null);
            idle = call.inner ??= new Call(call);
            return call;
        }

        /// <summary>For what a callback threw. The first is the cause.</summary>
        public void Fail(Exception thrown) => failure ??= ExceptionDispatchInfo.Capture(thrown);

        /// <summary>Once the library has returned. Views go stale only now, so a call may be given those of the handle
        /// that it changes.</summary>
        public void Finish()
        {
            foreach ((Handle handle, bool movesGrids) in changing)
            {
                handle.NoteChange(movesGrids);
            }
            changing.Clear();
            failure?.Throw();
        }

        public void Finish(Context context, Status status)
        {
            Finish();
            if (status != Status.Ok)
            {
                throw new ElevationException(status, context.ErrorMessage);
            }
        }

        public void Dispose()
        {
            if (entered != null)
            {
                Volatile.Write(ref entered.User, null);
            }
            foreach (Handle each in held)
            {
                each.DangerousRelease();
            }
            foreach (MemoryHandle each in pins)
            {
                each.Dispose();
            }
            held.Clear();
            changing.Clear();
            pins.Clear();
            (entered, failure, Callback, block, used) = (null, null, null, 0, 0);
            idle = this;
        }

        /// <summary>Two threads in one context would share its scratch memory.</summary>
        public void* Enter(Context context)
        {
            void* pointer = Use(context);
            Call? user = Interlocked.CompareExchange(ref context.User, this, null);
            if (user == null)
            {
                entered = context;
            }
            else if (user.thread != thread)
            {
                throw new InvalidOperationException("another thread is using this Context: keep one for each thread");
            }
            else if (user.Callback is ErosionProgress)
            {
                throw new InvalidOperationException("this Context is eroding: give the progress callback another");
            }
            return pointer;
        }

        public void* Use(Handle? handle)
        {
            if (handle == null)
            {
                return null;
            }
            handle.RequireAlive();
            outer?.RequireNotChanging(handle.Owner);
            // The grids of a terrain mostly have one owner.
            if (held.Count == 0 || held[held.Count - 1] != handle.Owner)
            {
                bool added = false;
                handle.Owner.DangerousAddRef(ref added);
                held.Add(handle.Owner);
            }
            return (void*)handle.DangerousGetHandle();
        }

        /// <summary>For a handle whose arrays the call may move, and perhaps its grids too.</summary>
        public void* Change(Handle? handle, bool movesGrids = false)
        {
            if (handle != null)
            {
                handle.RequireChangeable();
                changing.Add((handle, movesGrids));
            }
            return Use(handle);
        }

        public Native.ElvGrid Use(in AnyGrid grid)
        {
            grid.Owner?.RequireUnmoved(grid.GridMoves, grid.Owner.GridMoves);
            Use(grid.Owner);
            return grid.Raw;
        }

        public T* Use<T>(in View<T> view) where T : unmanaged
        {
            Use(view.Owner);
            return view.Array != null ? Pin<T>(view.Array) : view.First;
        }

        /// <summary>Has <paramref name="keeper"/> go on holding the first <paramref name="count"/> handles.</summary>
        public void HandOn(int count, Handle keeper)
        {
            for (int i = 0; i < count; ++i)
            {
                keeper.Owner.Keep(held[i]);
            }
        }

        public T* Pin<T>(ReadOnlyMemory<T> values) where T : unmanaged
        {
            if (values.IsEmpty)
            {
                return null;
            }
            pins.Add(values.Pin());
            return (T*)pins[pins.Count - 1].Pointer;
        }

        /// <summary>Blocks never move or shrink, since earlier arguments point into them.</summary>
        public T* Room<T>(int count) where T : unmanaged
        {
            int bytes = checked((count * sizeof(T)) + 15) & ~15;
            for (; block < blocks.Count && bytes > blocks[block].Width - used; ++block)
            {
                used = 0;
            }
            if (block == blocks.Count)
            {
                blocks.Add(new Layer<byte>(Math.Max(bytes, 8192 << Math.Min(block, 16)), 1));
            }
            used += bytes;
            return count == 0 ? null : (T*)(blocks[block].DangerousGetHandle() + (used - bytes));
        }

        public T* Store<T>(in T value) where T : unmanaged
        {
            T* copy = Room<T>(1);
            *copy = value;
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("the text holds a zero character, at which the library would end it");
            }
            int length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Room<byte>(length + 1);
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(bytes, length));
            bytes[length] = 0;
            return bytes;
        }

        public static string? String(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        /// <summary>So <c>long.MaxValue</c> is no limit on 32 bits either.</summary>
        public static nuint Size(long size) =>
            checked((nuint)(IntPtr.Size == 4 ? Math.Min(size, uint.MaxValue) : size));

        public static int Index(int index, int length) => (uint)index < (uint)length
            ? index
            : throw new ArgumentOutOfRangeException(nameof(index), $"index {index} is outside {length} values");

        public static void Require(object? argument, string name) =>
            _ = argument ?? throw new ArgumentNullException(name);

        public static void RequireSame(int length, string name, int wanted)
        {
            if (length != wanted)
            {
                throw new ArgumentException($"{name} has {length} values, and needs {wanted}", name);
            }
        }

        public static void RequireRoom(int length, string name, int wanted)
        {
            if (length < wanted)
            {
                throw new ArgumentException($"{name} has room for {length} values, and needs {wanted}", name);
            }
        }

        private void RequireNotChanging(Handle owner)
        {
            foreach ((Handle handle, _) in changing)
            {
                if (handle.Owner == owner)
                {
                    throw new InvalidOperationException(
                        $"a callback cannot use the {owner.GetType().Name} that its caller is changing");
                }
            }
            outer?.RequireNotChanging(owner);
        }
    }
}
