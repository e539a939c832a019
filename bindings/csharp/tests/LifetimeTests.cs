#nullable enable
using System;
using Elevation;
using static ElevationTests.CountingAllocator;

namespace ElevationTests
{
    internal static class LifetimeTests
    {
        public static void DisposingFreesAtOnceAndOnlyOnce()
        {
            Context context = NewContext();
            Map map = context.Generate();
            context.Dispose();
            Expect.True(Blocks > 0);
            Expect.Equal(2, map.Starts.Length);
            map.Dispose();
            Expect.Equal(0, Blocks);
            map.Dispose();
            Expect.Throws<ObjectDisposedException>(() => context.Generate());
        }

        public static void AFailedCallHoldsOnToNothing()
        {
            using (Context context = NewContext())
            {
                using Map map = context.Generate();
                Terrain terrain = map.Terrain(context);
                Expect.Fails(Status.InvalidArgument, () => Fog.Create(context, terrain, new() { Teams = -1 }));
            }
            Expect.Equal(0, Blocks);
        }

        public static void ViewsOfWhatWasDisposedOfThrow(Context context, Map map, Terrain terrain)
        {
            View<Site> starts = map.Starts;
            map.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = starts[0]);
            Expect.Throws<ObjectDisposedException>(() => _ = terrain.Level[0, 0]);
            Expect.Equal("Map", Expect.Throws<ObjectDisposedException>(() => context.StateHash(terrain)).ObjectName);
        }

        public static void TheFinaliserFreesWhatWasForgotten()
        {
            RunAndCollect(() =>
            {
                Context context = NewContext();
                Fog.Create(context, context.Generate().Terrain(context));
                Expect.True(Blocks > 0);
            });
            Expect.Equal(0, Blocks);
        }

        public static void GridsAndViewsKeepTheirOwnerFromTheFinaliser(Context context, Map map, Terrain terrain)
        {
            Terrain[] grids = new Terrain[1];
            View<Site>[] views = new View<Site>[1];
            RunAndCollect(() =>
            {
                using Context counted = NewContext();
                grids[0] = counted.Generate(new() { Seed = 7 }).Terrain(counted);
                views[0] = counted.Generate(new() { Seed = 7 }).Starts;
            });
            int both = Blocks;
            RunAndCollect(() =>
            {
                Expect.Equal(context.StateHash(terrain), context.StateHash(grids[0]));
                grids[0] = default;
            });
            Expect.True(both > 0 && Blocks == both / 2);
            RunAndCollect(() =>
            {
                Expect.Equal(map.Starts[0], views[0][0]);
                views[0] = default;
            });
            Expect.Equal(0, Blocks);
        }

        public static void AnArrayIsPinnedNoLongerThanItsLayerLives()
        {
            WeakReference array = new(null);
            RunAndCollect(() =>
            {
                byte[] values = new byte[4];
                array.Target = values;
                Expect.Equal(2, new Layer<byte>(values, 2, 2).Width);
            });
            Expect.True(!array.IsAlive);
        }
    }
}
