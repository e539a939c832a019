#nullable enable
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Elevation
{
    /// <summary>Holds, pins or copies all that one call into the library is given, until that call returns. Each thread
    /// uses the same one again, so it makes no garbage.</summary>
    internal sealed unsafe class Call : IDisposable
    {
        [ThreadStatic]
        private static Call? spare;

        private readonly List<Handle> held = new(32);
        private readonly List<MemoryHandle> pins = new(8);
        private readonly List<Layer<byte>> blocks = new();
        private int block;
        private int used;

        public int Held => held.Count;

        public static Call Begin()
        {
            Call call = spare ?? new Call();
            spare = null;
            return call;
        }

        public void Dispose()
        {
            foreach (Handle each in held)
            {
                each.DangerousRelease();
            }
            foreach (MemoryHandle each in pins)
            {
                each.Dispose();
            }
            held.Clear();
            pins.Clear();
            block = used = 0;
            spare = this;
        }

        public void* Use(Handle? handle)
        {
            if (handle == null)
            {
                return null;
            }
            handle.RequireAlive();
            // The grids of a terrain mostly have one owner.
            if (held.Count == 0 || held[held.Count - 1] != handle.Owner)
            {
                bool added = false;
                handle.Owner.DangerousAddRef(ref added);
                held.Add(handle.Owner);
            }
            return (void*)handle.DangerousGetHandle();
        }

        /// <summary>For a handle whose arrays the call may move.</summary>
        public void* Change(Handle? handle)
        {
            handle?.NoteChange();
            return Use(handle);
        }

        /// <summary>For one whose grids it may move too.</summary>
        public void* Remake(Handle? handle)
        {
            void* pointer = Change(handle);
            if (handle != null)
            {
                ++handle.Owner.GridMoves;
            }
            return pointer;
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
            int length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Room<byte>(length + 1);
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(bytes, length));
            bytes[length] = 0;
            return bytes;
        }

        public static string? String(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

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
    }
}
