#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using Elevation;
using static ElevationTests.CountingAllocator;

namespace ElevationTests
{
    internal static class CallbackTests
    {
        private static readonly Point2 home = new(64, 64);
        private static readonly WorldOptions near = new() { LoadDistance = 8, MaxFocuses = 1 };

        public static void AWorldKeepsItsPagesInYourStore(Context context, Map _, Terrain terrain)
        {
            Store store = new();
            uint key = PageKey.Containing(context, 0, default);
            World[] worlds = new World[1];
            RunAndCollect(() => worlds[0] = NewWorld(context, store));
            using (World writer = worlds[0])
            {
                writer.CreatePage(context, key, terrain);
                writer.CreatePage(context, PageKey.Create(context, 0, 3, 3));
                writer.DeletePage(context, PageKey.Create(context, 0, 3, 3));
                writer.Commit(context);
            }
            Expect.Equal((1, 1), (store.Count, store.Commits));

            using World world = NewWorld(context, store);
            store.IsFetching = true;
            Expect.Equal(1ul, world.Stream(context, home, long.MaxValue).Pending);
            store.IsFetching = false;
            Expect.Equal(0ul, world.Stream(context, home, long.MaxValue).Pending);
            Expect.Equal(context.HeightsAt(terrain, home), world.HeightsAt(context, home));

            Terrain page = world.PageTerrain(context, key);
            void Frame()
            {
                world.Stream(context, new Point2(-900, 0), long.MaxValue);
                world.Stream(context, home, long.MaxValue);
            }
            Frame();
            Expect.Equal(0, Expect.Garbage(Frame));
            Expect.Throws<InvalidOperationException>(() => context.StateHash(page));
        }

        public static void WhatAStoreThrowsComesOutOfTheCall(Context context)
        {
            Store store = new();
            using World world = NewWorld(context, store);
            uint key = PageKey.Create(context, 0, 0, 0);
            store.Before = Throwing(nameof(Store.Write));
            Expect.Equal("Write", Expect.Throws<IOException>(() => world.CreatePage(context, key)).Message);
            store.Before = Throwing(nameof(Store.Contains));
            Expect.Throws<IOException>(() => world.CreatePage(context, key));
            Expect.Throws<IOException>(() => world.StateOf(key));
            Expect.Equal(0, store.Count);

            store.Before = Throwing(nameof(Store.Commit));
            world.CreatePage(context, key);
            Expect.Throws<IOException>(() => world.Commit(context));
            store.Before = Throwing(nameof(Store.Erase));
            Expect.Throws<IOException>(() => world.DeletePage(context, key));
            store.Before = Throwing(nameof(Store.TryRead));
            Expect.Throws<IOException>(() => world.Stream(context, home, 9));
            Expect.Equal(PageEventKind.Damaged, world.Events[0].Kind);
            store.Before = _ => world.Flush(context);
            Expect.Throws<InvalidOperationException>(() => world.Commit(context));
        }

        public static void AReaderMayReadAnotherStorageAndIsNeverWritten(Context context)
        {
            using PageStorage memory = PageStorage.CreateInMemory(context);
            uint key = PageKey.Create(context, 0, 0, 0);
            using (World writer = World.Create(context, memory, near))
            {
                writer.CreatePage(context, key);
            }
            Expect.Equal(1, memory.Pages(context, 0, default));
            Expect.Fails(Status.SizeMismatch, () => memory.Read(context, key, 0, new byte[1]));

            using World world = NewWorld(context, new Reader(context, memory, key));
            world.Stream(context, home, 9);
            Expect.Equal(PageState.Loaded, world.StateOf(key));
            Expect.Fails(Status.Unsupported, () => world.DeletePage(context, key));
        }

        public static void ForgottenWorldsAreFreedWithoutTouchingTheirStorage(Context context)
        {
            RunAndCollect(() =>
            {
                using Context counted = NewContext();
                int thread = Environment.CurrentManagedThreadId, strangers = 0;
                Store store = new() { Before = _ => strangers += Environment.CurrentManagedThreadId == thread ? 0 : 1 };
                PageStorage storage = PageStorage.Create(counted, store);
                for (int map = 0; map < 20; ++map)
                {
                    WorldOptions options = near;
                    options.Map = map;
                    store.Holder = World.Create(counted, storage, options);
                    store.Holder.CreatePage(context, PageKey.Create(context, map, 0, 0));
                    GC.Collect(); // The last world is now finalised while this one uses their storage.
                    store.Holder.Stream(context, home, 9);
                    store.Holder.PunchHoles(context, Rect.At(new(5, 5)));
                }
                GC.WaitForPendingFinalizers();
                Expect.Equal((0, 20), (strangers, store.Count));
            });
            Expect.Equal(0, Blocks);
        }

        public static void AHorizonAsksItsSourceWithNoGarbage(Context context)
        {
            Grid<float> last = default;
            Func<bool> isReady = () => throw new TimeoutException();
            bool Hills(Corner origin, int step, Grid<float> heights)
            {
                context.GenerateHills(null, origin, step, last = heights);
                return isReady();
            }
            using World world = NewWorld(context, new Store());
            using Horizon horizon = Horizon.Create(context, new() { Distance = 100 }, Hills);
            GC.Collect();
            Expect.Throws<TimeoutException>(() => horizon.Stream(context, world, home, 1));
            isReady = () => false;
            Expect.True(horizon.Stream(context, world, home, 1).Pending > 0);
            isReady = () => true;
            horizon.Stream(context, world, home, 1);
            Expect.Equal(0, Expect.Garbage(() => horizon.Stream(context, world, home, long.MaxValue)));
            Expect.Throws<InvalidOperationException>(() => last.Fill(0));

            using Layer<float> expected = new(1, 1);
            context.GenerateHills(null, new Corner(64, 64), 1, expected);
            Hit hit = horizon.Pick(context, new Ray(new(64, 64, 9999), new(0, 0, -1)));
            Expect.True(Math.Abs(hit.Point.Z - expected[0, 0]) < 1e-4);
        }

        public static void ErosionReportsItsProgressAndStops(Context context)
        {
            using Layer<float> heights = new(17, 17);
            context.GenerateHills(null, default, 1, heights);
            Ground ground = new() { Heights = heights, CellSize = 1 };
            int steps = 0;
            ErosionOptions options = new() { Steps = 9, Progress = done => (steps = done) < 3 };
            context.Erode(ground, options);
            Expect.Equal(0, Expect.Garbage(() => context.Erode(ground, options)));
            Expect.Equal(3, steps);
            options.Progress = _ => throw new OperationCanceledException();
            Expect.Throws<OperationCanceledException>(() => context.Erode(ground, options));
            options.Progress = _ => context.FillGaps(heights) == 0;
            Expect.Throws<InvalidOperationException>(() => context.Erode(ground, options));
        }

        public static void ATraceCallsBackAndPassesAnExceptionOn(Context context)
        {
            TracedTile[] tiles = new TracedTile[2];
            RayCast westOnly = (from, _) => from.X < 1 ? new Point3(from.X, from.Y, 0.5) : null;
            Expect.Equal(4ul, context.Trace(westOnly, null, tiles, 2));
            Expect.Equal((0.5f, 0, 15), (tiles[0].Heights[3], (int)tiles[0].Missed, (int)tiles[1].Missed));
            Expect.Throws<ArgumentOutOfRangeException>(() => tiles[0].Heights[4] = 0);
            RayCast broken = (_, _) => throw new TimeoutException();
            Expect.Throws<TimeoutException>(() => context.Trace(broken, null, tiles, 2));
        }

        public static void AContextThatIsInUseRefusesAnotherThread(Context context)
        {
            Point3? Intrude(Point3 from, Point3 to)
            {
                RunAndCollect(() => Expect.Throws<InvalidOperationException>(() => context.Reserve(1 << 24)));
                return null;
            }
            context.Trace(Intrude, null, new TracedTile[1], 1, new() { Rays = TraceRays.Centre });
            RunAndCollect(() => context.Reserve(1 << 24));
        }

        private static World NewWorld(Context context, IPageReader pages)
        {
            using PageStorage storage = PageStorage.Create(context, pages);
            return World.Create(context, storage, near);
        }

        private static Action<string> Throwing(string method) =>
            called => _ = called != method ? 0 : throw new IOException(method);

        private sealed class Store : IPageStore
        {
            private readonly Dictionary<uint, byte[]> pages = new();

            public Action<string>? Before { get; set; }
            public World? Holder { get; set; }
            public bool IsFetching { get; set; }
            public int Commits { get; private set; }
            public int Count => pages.Count;
            public bool KeepsCoarsePages => false;

            public bool Contains(uint key, int level)
            {
                Before?.Invoke(nameof(Contains));
                return pages.ContainsKey(key);
            }

            public bool TryRead(uint key, int level, Span<byte> output, out int count)
            {
                Before?.Invoke(nameof(TryRead));
                pages[key].CopyTo(output);
                count = pages[key].Length;
                return !IsFetching;
            }

            public void Write(uint key, int level, ReadOnlySpan<byte> bytes)
            {
                Before?.Invoke(nameof(Write));
                pages[key] = bytes.ToArray();
            }

            public void Erase(uint key, int level)
            {
                Before?.Invoke(nameof(Erase));
                pages.Remove(key);
            }

            public void Commit()
            {
                Before?.Invoke(nameof(Commit));
                ++Commits;
            }
        }

        private sealed class Reader : IPageReader
        {
            private readonly Context context;
            private readonly PageStorage storage;
            private readonly uint only;

            public Reader(Context context, PageStorage storage, uint only) =>
                (this.context, this.storage, this.only) = (context, storage, only);

            public bool KeepsCoarsePages => false;

            public bool Contains(uint key, int level) => key == only;

            public bool TryRead(uint key, int level, Span<byte> output, out int count)
            {
                count = storage.Read(context, key, level, output);
                return true;
            }
        }
    }
}
