#nullable enable
using System;
using Elevation;

namespace ElevationTests
{
    internal static class CallTests
    {
        public static void AFailureCarriesTheStatusAndTheMessage(Context context)
        {
            string message = Expect.Fails(Status.InvalidArgument, () => context.SetBackend("Größe"));
            Expect.Equal("there is no back end 'Größe'", message);
            Expect.Fails(Status.Corrupt, () => context.DecodeElev(new byte[40]));
            context.SetBackend("scalar");
            Expect.Equal("scalar", context.Backend);
        }

        public static void LengthsAndNullsAreCheckedBeforeTheCall(Context context, Map map, Terrain terrain)
        {
            Tile[] two = new Tile[2], three = new Tile[3];
            Expect.Refuses("to", () => context.CanStep(terrain, two, three, new bool[3]));
            Expect.Refuses("output", () => context.CanStep(terrain, two, two, new bool[1]));
            context.CanStep(terrain, two, two, new bool[3]);
            context.CanStep(terrain, Array.Empty<Tile>(), Array.Empty<Tile>(), Array.Empty<bool>());
            Expect.Refuses("map", () => context.EncodeElev(null!));
            Expect.Throws<ArgumentNullException>(() => map.Terrain(null!));
            Expect.Throws<ArgumentException>(() => context.SetBackend("scalar\0"));
            Expect.Throws<OverflowException>(() => context.Reserve(-1));
        }

        public static void AGridOfTheWrongTypeOrSizeIsRefused(Context context, Map _, Terrain terrain)
        {
            using Layer<float> floats = new(terrain.Width, terrain.Height);
            using Layer<byte> small = new(3, 3);
            Expect.Fails(Status.InvalidArgument, () => context.BakeExits(terrain, floats));
            Expect.Fails(Status.SizeMismatch, () => context.BakeExits(terrain, small));
            Expect.Throws<InvalidCastException>(() => ((AnyGrid)floats).As<byte>());
            Expect.Throws<ArgumentOutOfRangeException>(() => small[3, 0] = 1);
            Expect.Throws<ArgumentOutOfRangeException>(() => small[0, -1] = 1);
            Expect.Throws<ArgumentException>(() => new Layer<byte>(new byte[10], 3, 3, stride: 4).Dispose());
            Expect.Throws<ArgumentException>(() => new Layer<byte>(65536, 65536).Dispose());
        }

        public static void OptionsStartFromTheirDefaults()
        {
            Expect.Equal(128, default(FogShades).Explored);
            FogShades shades = new() { Hidden = 9, Visible = 0 };
            Expect.Equal((9, 128, 0), ((int)shades.Hidden, (int)shades.Explored, (int)shades.Visible));
            using Layer<byte> exits = new(1, 1);
            WalkOptions options = new() { Exits = exits, Limit = 5 };
            Expect.Equal(1, options.Exits.Width);
        }

        public static unsafe void YourOwnArraysAreReadAndWrittenWhereTheyLie(Context context)
        {
            byte[] levels = { 0, 0, 1, 9, 0, 0, 0, 9 }; // Padded, and north first.
            using Layer<byte> pinned = new(levels, 3, 2, stride: 4);
            uint* costs = stackalloc uint[6];
            Terrain terrain = new() { Width = 3, Height = 2, Level = pinned.Grid.Flipped };
            GC.Collect();
            context.WalkDistance(terrain, new Tile(0, 0), new Grid<uint>(costs, 6, 3, 2));
            Expect.Equal("0 5 10 5 7 " + Library.Unreachable, string.Join(" ", new Span<uint>(costs, 6).ToArray()));
            terrain.Level[2, 1] = 0;
            Expect.Equal(0, levels[2]);
            Expect.True(context.CanStep(terrain, new Tile(1, 1), new Tile(2, 1)));
            terrain.Level.CopyFrom(new byte[] { 1, 2, 3, 4, 5, 6 });
            Expect.Equal("4 5 6 9 1 2 3 9", string.Join(" ", levels));
        }

        public static void OptionalPointersMayBeLeftOut(Context context)
        {
            Terrain terrain = new() { Width = 2, Height = 1 };
            MeshSize size = context.MeshSize(terrain);
            Float3[] positions = new Float3[size.Vertices], normals = new Float3[size.Vertices];
            uint[] indices = new uint[3 * size.GroundTriangles];
            Expect.Equal(size, context.WriteMesh(terrain, positions, default, indices));
            context.WriteMesh(terrain, positions, normals, indices, new() { Frame = new() { Axes = Axes.Unity } });
            Expect.Equal(new Float3(0, 1, 0), normals[0]);
            Expect.Throws<ArgumentException>(() => context.WriteMesh(terrain, positions, new Float3[1], indices));

            Point3 point = new(1, 2, 3);
            context.PointsToEngine(new() { Axes = Axes.Godot, TileSize = 2 }, ref point);
            Expect.Equal(new Point3(2, 6, -4), point);
        }

        public static void AMapComesBackFromItsBytes(Context context, Map map, Terrain terrain)
        {
            using Bytes file = context.EncodeElev(map);
            using Map copy = context.DecodeElev(file.Data.ToArray());
            Expect.Equal(context.StateHash(terrain), context.StateHash(copy.Terrain(context)));
            Expect.Equal(2, copy.Starts.Length);
            Expect.Equal(map.Starts[1], copy.Starts[1]);
            Expect.Throws<ArgumentOutOfRangeException>(() => _ = copy.Starts[2]);
        }
    }
}
