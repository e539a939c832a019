#nullable enable
using System;
using System.Buffers;
using System.Runtime.InteropServices;

namespace Elevation
{
    /// <summary>Owns the memory of a grid: native memory of its own, or an array of yours that it pins.</summary>
    public sealed unsafe class Layer<T> : Handle where T : unmanaged
    {
        private readonly Grid<T> grid;
        private readonly bool isPinned;
        private MemoryHandle pin;

        /// <summary>Zeros, in native memory.</summary>
        public Layer(int width, int height) : base(null, isLent: false)
        {
            int stride = Grid<T>.RequireFit(int.MaxValue, width, height, 0);
            SetHandle(Marshal.AllocHGlobal(checked((nint)width * height * sizeof(T))));
            grid = new Grid<T>((void*)handle, width, height, stride, owner: this);
            grid.Fill(default);
        }

        /// <summary>Pins <paramref name="values"/> until it is disposed of, and copies nothing. Their rows run from the
        /// south, and lie <paramref name="stride"/> apart, or with no gaps.</summary>
        public Layer(Memory<T> values, int width, int height, int stride = 0) : base(null, isLent: false)
        {
            stride = Grid<T>.RequireFit(values.Length, width, height, stride);
            isPinned = true;
            pin = values.Pin();
            SetHandle((IntPtr)pin.Pointer);
            grid = new Grid<T>((void*)handle, width, height, stride, owner: this);
        }

        /// <summary>The view of all of it.</summary>
        public Grid<T> Grid => grid;

        /// <inheritdoc cref="Grid{T}.Width"/>
        public int Width => grid.Width;

        /// <inheritdoc cref="Grid{T}.Width"/>
        public int Height => grid.Height;

        /// <inheritdoc cref="Grid{T}.this[int, int]"/>
        public T this[int x, int y]
        {
            get => grid[x, y];
            set => grid[x, y] = value;
        }

        /// <inheritdoc cref="Grid{T}.this[Tile]"/>
        public T this[Tile tile]
        {
            get => grid[tile];
            set => grid[tile] = value;
        }

        /// <summary>Null is an absent grid.</summary>
        public static implicit operator Grid<T>(Layer<T>? layer) => layer?.Grid ?? default;

        /// <summary>Null is an absent grid.</summary>
        public static implicit operator AnyGrid(Layer<T>? layer) => layer?.Grid ?? default(Grid<T>);

        private protected override void Destroy()
        {
            if (isPinned)
            {
                pin.Dispose();
            }
            else
            {
                Marshal.FreeHGlobal(handle);
            }
        }
    }
}
