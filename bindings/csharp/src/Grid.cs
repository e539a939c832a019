#nullable enable
using System;

namespace Elevation
{
    /// <summary>A view of rows, with (0, 0) in the south-west. It keeps the <see cref="Layer{T}"/> or other handle that
    /// owns them from the finaliser, and throws once that is disposed of or has moved them. The default one is
    /// absent.</summary>
    public readonly unsafe struct Grid<T> where T : unmanaged
    {
        private static readonly GridType type = Type.GetTypeCode(typeof(T)) switch
        {
            TypeCode.Byte or TypeCode.Boolean => GridType.UInt8,
            TypeCode.Int16 => GridType.Int16,
            TypeCode.UInt16 => GridType.UInt16,
            TypeCode.Int32 => GridType.Int32,
            TypeCode.UInt32 => GridType.UInt32,
            TypeCode.Single => GridType.Float,
            _ => typeof(T) == typeof(Paint) ? GridType.Paint : 0,
        };

        private readonly AnyGrid any;

        /// <summary>Over memory that does not move and that you keep alive, such as a <c>NativeArray</c>'s. It holds
        /// <paramref name="length"/> values, in rows that lie <paramref name="stride"/> apart, or with no
        /// gaps.</summary>
        public Grid(void* values, int length, int width, int height, int stride = 0)
            : this(values, width, height, RequireFit(values == null ? 0 : length, width, height, stride), null) { }

        internal Grid(void* south, int width, int height, int stride, Handle? owner)
            : this(new() { data = south, width = width, height = height, stride = stride, type = (int)type }, owner) { }

        internal Grid(in Native.ElvGrid raw, Handle? owner) : this(new AnyGrid(raw, owner)) { }

        internal Grid(in AnyGrid any)
        {
            this.any = any;
            if (!IsAbsent && (GridType)any.Raw.type != type)
            {
                throw new InvalidCastException($"the grid holds {(GridType)any.Raw.type}, and not {typeof(T).Name}");
            }
        }

        /// <summary>In values: one more than the map's tiles, for corners.</summary>
        public int Width => any.Raw.width;

        /// <inheritdoc cref="Width"/>
        public int Height => any.Raw.height;

        /// <summary>Whether it views nothing.</summary>
        public bool IsAbsent => any.Raw.data == null;

        /// <summary>The same values with the rows in the other order, as an image has them.</summary>
        public Grid<T> Flipped =>
            IsAbsent ? this : new(At(0, Height - 1), Width, Height, checked((int)-any.Raw.stride), any.Owner);

        /// <summary>The value in column <paramref name="x"/> of row <paramref name="y"/>.</summary>
        public T this[int x, int y]
        {
            get
            {
                T value = *At(x, y);
                GC.KeepAlive(any.Owner);
                return value;
            }
            set
            {
                *At(x, y) = value;
                GC.KeepAlive(any.Owner);
            }
        }

        /// <summary>The value of a tile.</summary>
        public T this[Tile tile]
        {
            get => this[tile.X, tile.Y];
            set => this[tile.X, tile.Y] = value;
        }

        /// <summary>For a call, which checks its type.</summary>
        public static implicit operator AnyGrid(Grid<T> grid) => grid.any;

        /// <summary>A span keeps nothing alive, so hold the owner in a field or a <c>using</c>.</summary>
        public Span<T> Row(int y) => new(At(0, y), Width);

        /// <summary>Sets every value.</summary>
        public void Fill(T value)
        {
            for (int y = 0; y < Height; ++y)
            {
                Row(y).Fill(value);
            }
            GC.KeepAlive(any.Owner);
        }

        /// <summary>Copies it out, in rows with no gaps, south first.</summary>
        public void CopyTo(Span<T> values)
        {
            Call.RequireRoom(values.Length, nameof(values), checked(Width * Height));
            for (int y = 0; y < Height; ++y)
            {
                Row(y).CopyTo(values.Slice(y * Width));
            }
            GC.KeepAlive(any.Owner);
        }

        /// <summary>Fills it from rows with no gaps, south first.</summary>
        public void CopyFrom(ReadOnlySpan<T> values)
        {
            Call.RequireSame(values.Length, nameof(values), checked(Width * Height));
            for (int y = 0; y < Height; ++y)
            {
                values.Slice(y * Width, Width).CopyTo(Row(y));
            }
            GC.KeepAlive(any.Owner);
        }

        /// <summary>Returns the stride.</summary>
        internal static int RequireFit(int length, int width, int height, int stride)
        {
            stride = stride == 0 ? width : stride;
            if (width < 1 || height < 1 || stride < width || ((height - 1L) * stride) + width > length)
            {
                throw new ArgumentException($"{length} values do not hold {width} x {height} with stride {stride}");
            }
            return stride;
        }

        private T* At(int x, int y)
        {
            any.Owner?.RequireUnmoved(any.GridMoves, any.Owner.GridMoves);
            if ((uint)x >= (uint)Width || (uint)y >= (uint)Height)
            {
                throw new ArgumentOutOfRangeException(null, $"({x}, {y}) is outside a grid of {Width} x {Height}");
            }
            return (T*)any.Raw.data + (y * any.Raw.stride) + x;
        }
    }

    /// <summary>A <see cref="Grid{T}"/> or a <see cref="Layer{T}"/> of any type, as calls take them.</summary>
    public readonly unsafe struct AnyGrid
    {
        internal readonly Native.ElvGrid Raw;
        internal readonly Handle? Owner;
        internal readonly int GridMoves;

        internal AnyGrid(in Native.ElvGrid raw, Handle? owner)
        {
            this = default;
            if (raw.data != null)
            {
                Raw = raw;
                Raw.stride = raw.stride == 0 ? raw.width : raw.stride;
                Owner = owner?.Owner;
                GridMoves = Owner?.GridMoves ?? 0;
            }
        }

        /// <summary>Throws unless it holds <typeparamref name="T"/>.</summary>
        public Grid<T> As<T>() where T : unmanaged => new(this);
    }
}
