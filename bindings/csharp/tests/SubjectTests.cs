#nullable enable
using System;
using System.Linq;
using System.Text;
using Elevation;
using static ElevationTests.CountingAllocator;

namespace ElevationTests
{
    /// <summary>Subjects that each need something more of the binding than the skirmish does.</summary>
    internal static class SubjectTests
    {
        private static readonly Goal east = new(Rect.At(new(7, 0)), deck: 0);

        public static void AMoverKeepsTheGridsAndLinksThatItReads()
        {
            using (Context context = NewContext())
            {
                Map map = Map.CreateEmpty(context, 8, 2, Layers.Level);
                Layer<byte> exits = new(8, 2);
                Links links = Links.Create(context, 8, 2, Array.Empty<Link>());
                context.BakeExits(map.Terrain(context), exits);
                Floor ground = new() { Terrain = map.Terrain(context), Exits = exits };
                using Mover mover = Mover.Create(context, ground, new() { Links = links });
                View<Link> none = mover.Links;
                links.Add(context, new Link[] { new() { To = new(new(6, 0), 0), Cost = 1 } });
                Expect.Throws<InvalidOperationException>(() => none.ToArray());

                int before = Blocks;
                Array.ForEach(new Handle[] { map, exits, links }, handle => handle.Dispose());
                Expect.Equal(before, Blocks);
                using PathSearch search = PathSearch.Create(context, mover);
                PathResult found = context.FindPath(mover, default, east, search);
                Expect.Equal((PathOutcome.Goal, 6u), (found.Outcome, found.Cost));
                Expect.Equal("0 6 7", string.Join(" ", search.Route.ToArray().Select(place => place.Tile.X)));
            }
            Expect.Equal(0, Blocks);
        }

        public static void ALiveMapRoutesRoundABlockerAndRollsBackWithNoGarbage(Context context)
        {
            using LiveMap live = NewLiveMap(context);
            using LiveSnapshot open = LiveSnapshot.Create(context);
            (uint Cost, int Places) Route(int kind)
            {
                PathSearch search = live.Search(context, kind);
                PathOptions indexes = live.PathOptions(context, kind);
                PathResult found = context.FindPath(live.Mover(context, kind), default, east, search, indexes);
                return (found.Cost, search.Route.Length);
            }
            (uint, int) blocked = default, restored = default;
            void Frame()
            {
                live.Snapshot(context, open);
                live.Place(context, new() { Area = Rect.At(new(3, 0)) });
                blocked = Route(0);
                live.RestoreSnapshot(context, open);
                restored = Route(1);
            }
            Frame();
            Expect.Equal(0, Expect.Garbage(Frame));
            Expect.Equal(((39u, 8), (35u, 8)), (blocked, restored));
            Expect.Equal(new Rect(0, 0, 8, 2), live.TakeChanges(context).Tiles.Rects[0]);

            View<Place> route = live.Search(context, 0).Route;
            live.Fog(context).Add(context, 0, new Viewer(default, Library.SightUnit));
            Expect.Equal(default, route[0]);
            live.RestoreSnapshot(context, open);
            Expect.Throws<InvalidOperationException>(() => _ = route[0]);
        }

        public static void ALentHandleKeepsItsOwnerAndFreesNothing(Context context)
        {
            Fog?[] fog = new Fog[1];
            RunAndCollect(() =>
            {
                using Context counted = NewContext();
                LiveMap live = NewLiveMap(counted);
                live.Fog(counted).Dispose();
                fog[0] = live.Fog(counted);
            });
            Expect.True(Blocks > 0);
            RunAndCollect(() =>
            {
                fog[0]!.Add(context, 0, new Viewer(default, Library.SightUnit));
                Expect.Equal(Visibility.Visible, fog[0]!.Visibility(context, 0, default(Tile)));
                fog[0] = null;
            });
            Expect.Equal(0, Blocks);

            LiveMap owner = NewLiveMap(context);
            Regions regions = owner.Regions(context, 0);
            Expect.Throws<InvalidOperationException>(() => regions.Update(context, owner.Terrain(context), default));
            Expect.Equal(1u, regions.Count);
            owner.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = regions.Count);
        }

        public static void GridsThatACallMayHaveMovedThrow(Context context, Map map, Terrain terrain)
        {
            using Layer<float> raw = new(terrain.Width + 1, terrain.Height + 1);
            raw.Grid.Fill(2);
            float before = terrain.Smooth[0, 0];
            using Altitude altitude = Altitude.Create(context, raw);
            context.ApplyAltitude(altitude, map);
            Expect.Throws<InvalidOperationException>(() => _ = terrain.Smooth[0, 0]);
            Expect.Throws<InvalidOperationException>(() => context.StateHash(terrain));
            Expect.Equal(before + 2, map.Terrain(context).Smooth[0, 0]);
        }

        public static void AnArrayInAStructGoesBothWays(Context context, Map map)
        {
            byte[] system = Encoding.UTF8.GetBytes("LOCAL_CS[]");
            map.SetGeoreference(context, new() { StepX = 30, StepY = 30, System = system });
            using Map copy = Map.CreateEmpty(context, 4, 4, Layers.None);
            copy.SetGeoreference(context, map.Georeference(context));
            Georeference moved = copy.Georeference(context);
            moved.West = 500;
            copy.SetGeoreference(context, moved);
            Expect.Throws<InvalidOperationException>(() => moved.System.ToArray());
            Expect.Equal("LOCAL_CS[]", Encoding.UTF8.GetString(copy.Georeference(context).System.Span));
        }

        public static void WaterStepsWithNoGarbageAndIsAllAccountedFor(Context context, Map _, Terrain terrain)
        {
            using WaterSimulation water = WaterSimulation.Create(context, terrain, new() { CellSize = 2 });
            water.Add(context, new() { Kind = WaterworkKind.Spring, At = new(60, 60), LitresPerSecond = 500 });
            Grid<int> depths = water.Info(context).Depths;
            WaterReading reading = default;
            void Frame()
            {
                water.Step(context, 5);
                reading = context.WaterAt(water, new Point2(60.5, 60.5));
            }
            Frame();
            Expect.Equal(0, Expect.Garbage(Frame));
            int[] copy = new int[depths.Width * depths.Height];
            depths.CopyTo(copy);
            Expect.True(reading.Depth > 0);
            Expect.Equal(water.Ledger(context).Balance, copy.Sum());
        }

        public static void AnArrayThatIsNotSetKeepsItsDefault(Context context)
        {
            using Layer<float> heights = new(5, 5);
            Ground ground = new() { Heights = heights, CellSize = 4 };
            DigMaterial Top(Geology geology)
            {
                using Underground underground = Underground.Create(context, ground, geology);
                return underground.IntervalsAt(context, ground, new Point3(2, 2, -0.01)).Material;
            }
            Stratum[] beach = { new() { Material = DigMaterial.Sand, Thickness = 1 } };
            Expect.Equal(DigMaterial.Topsoil, Top(new() { Bedrock = DigMaterial.Gravel }));
            Expect.Equal(DigMaterial.Gravel, Top(new() { Bedrock = DigMaterial.Gravel, Strata = beach.AsMemory(1) }));
            Expect.Equal(DigMaterial.Sand, Top(new() { Strata = beach }));
        }

        public static void EachGridOfAStructThatACallChangesHasItsOwnOwner(Context context)
        {
            using Layer<float> heights = new(5, 5);
            RoadGround road = new() { Water = heights, SeaLevel = -3 };
            using (RoadDrainage drainage = RoadDrainage.Create(context, new() { Heights = heights, CellSize = 4 }, -3, null))
            {
                drainage.AddTo(context, ref road);
                Expect.Equal((5, -3.0), (road.Directions.Width, road.SeaLevel));
            }
            Expect.Throws<ObjectDisposedException>(() => _ = road.Directions[0, 0]);
            Expect.Equal(0, road.Water[0, 0]);
        }

        public static void AStructHasTheCallsThatAreNamedForIt(Context context)
        {
            DirtyRects dirty = default;
            dirty.Add(context, Rect.At(new(1, 2)));
            dirty.Add(context, area: Rect.At(new(900, 2)));
            Expect.Equal((2u, new Rect(1, 2, 901, 3)), (dirty.Count, dirty.Bounds(context)));
            CameraView view = CameraView.Orthographic(context, new(new(5, 5, 9), new(0, 1, 0)), 4, 2, 2);
            Expect.Equal(new Point3(5, 5, 9), view.RayThrough(context, new Point2(1, 1)).Origin);
        }

        private static LiveMap NewLiveMap(Context context)
        {
            using Map map = Map.CreateEmpty(context, 8, 2, Layers.None);
            MoverKind walker = new() { Regions = true, Search = true };
            return LiveMap.Create(context, map, new() { Movers = new[] { walker, walker }, Fog = new(), Blockers = 1 });
        }
    }
}
