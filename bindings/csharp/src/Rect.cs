#nullable enable
using System;

namespace Elevation
{
    public partial struct Rect
    {
        /// <summary>In tiles.</summary>
        public readonly int Width => X1 - X0;

        /// <summary>In tiles.</summary>
        public readonly int Height => Y1 - Y0;

        /// <summary>Whether it holds no tile.</summary>
        public readonly bool IsEmpty => X1 <= X0 || Y1 <= Y0;

        /// <summary>The one whose south-west tile is <paramref name="corner"/>.</summary>
        public static Rect At(Tile corner, int width = 1, int height = 1) =>
            new(corner.X, corner.Y, checked(corner.X + width), checked(corner.Y + height));

        /// <summary>Whether <paramref name="tile"/> is one of its own.</summary>
        public readonly bool Contains(Tile tile) => tile.X >= X0 && tile.X < X1 && tile.Y >= Y0 && tile.Y < Y1;

        /// <summary>The smallest that holds the tiles of both.</summary>
        public readonly Rect Joined(Rect other) => IsEmpty ? other : other.IsEmpty ? this
            : new(Math.Min(X0, other.X0), Math.Min(Y0, other.Y0), Math.Max(X1, other.X1), Math.Max(Y1, other.Y1));
    }
}
