#nullable enable
using System;
using Elevation;

namespace ElevationTests
{
    /// <summary>The lockstep game of examples/skirmish.hpp. Eight armies of 250 march on each other by flow fields, see
    /// through fog, plant creep and put up towers.</summary>
    internal sealed class Skirmish : IDisposable
    {
        private const int Players = 8;
        private const int ArmySize = 250;

        /// <summary>By direction, from the east anticlockwise.</summary>
        private static readonly Tile[] steps =
        {
            new(1, 0), new(1, 1), new(0, 1), new(-1, 1), new(-1, 0), new(-1, -1), new(0, -1), new(1, -1),
        };

        private readonly Context context;
        private readonly Map map;
        private readonly Terrain terrain;
        private readonly Layer<byte> exits;
        private readonly Layer<uint> distance;
        private readonly Regions regions;
        private readonly Fog fog;
        private readonly Spread creep;
        private readonly Grid<byte> creepKinds;
        private readonly Player[] players = new Player[Players];
        private readonly Unit[] units = new Unit[Players * ArmySize];
        private ulong dice = 1;
        private int ticks;

        public Skirmish(Context context)
        {
            this.context = context;
            map = context.Generate(
                new() { Seed = 8, Width = 256, Height = 256, Symmetry = Symmetry.Rotate4, Players = Players });
            map.AddLayers(context, Layers.Level | Layers.Blocked);
            terrain = map.Terrain(context);
            exits = new(terrain.Width, terrain.Height);
            distance = new(terrain.Width, terrain.Height);
            context.BakeExits(terrain, exits);
            regions = Regions.Create(context, terrain);
            fog = Fog.Create(context, terrain, new() { Teams = Players });
            creep = Spread.Create(context, terrain.Width, terrain.Height);
            creepKinds = creep.Grid(context);

            for (int number = 0; number < Players; ++number)
            {
                players[number] = new(map.Starts[number].Tile, new(terrain.Width, terrain.Height));
            }
            for (int number = 0; number < Players; ++number)
            {
                fog.ShareSight(context, number, number ^ 1, true);
                creep.Add(context, CreepAt(players[number].Home, number, 12));
                GiveOrders(number);
            }
            for (int i = 0; i < units.Length; ++i)
            {
                units[i] = new() { Player = i / ArmySize, Flying = i % 25 == 0 };
                Hatch(units[i]);
            }
        }

        public void Dispose()
        {
            Array.ForEach(players, player => player.Flow.Dispose());
            Array.ForEach(new Handle[] { creep, fog, regions, distance, exits, map }, handle => handle.Dispose());
        }

        public void Tick()
        {
            ++ticks;
            foreach (Unit unit in units)
            {
                March(unit);
                fog.Move(context, unit.Eyes, unit.Tile);
                Suffer(unit);
            }
            if (ticks % 3 == 0)
            {
                PlantCreep(ticks / 3 % Players);
                creep.Step(context, terrain);
            }
            if (ticks % 10 == 0)
            {
                MoveTower(ticks / 10 % Players);
            }
            if (ticks % 25 == 0)
            {
                GiveOrders(ticks / 25 % Players);
            }
        }

        /// <summary>FNV-1a over the terrain, the units, the creep and what each player knows.</summary>
        public ulong Hash()
        {
            ulong sum = context.StateHash(terrain);
            void Add(int value) => sum = (sum ^ (uint)value) * 0x100000001B3;
            foreach (Unit unit in units)
            {
                Add(unit.Tile.X);
                Add(unit.Tile.Y);
                Add(unit.Health);
            }
            for (int y = 0; y < terrain.Height; ++y)
            {
                for (int x = 0; x < terrain.Width; ++x)
                {
                    Add(creepKinds[x, y]);
                    for (int number = 0; number < Players; ++number)
                    {
                        Add((int)fog.Visibility(context, number, new Tile(x, y)));
                    }
                }
            }
            return sum;
        }

        private static SpreadSource CreepAt(Tile tile, int number, int radius) =>
            new() { Footprint = Rect.At(tile), Radius = radius, Kinds = 1u << number };

        private int Roll(int count)
        {
            dice = (dice * 6364136223846793005) + 1442695040888963407;
            return (int)(((dice >> 32) * (uint)count) >> 32);
        }

        private Unit AnyUnitOf(int number) => units[(number * ArmySize) + Roll(ArmySize)];

        private bool HasCreepOf(int number, Tile tile) => ((creepKinds[tile] >> number) & 1) != 0;

        /// <summary>Sends an army to a foe's home, or as near to it as it can get.</summary>
        private void GiveOrders(int number)
        {
            Tile foe = players[number ^ (2 + Roll(Players - 2))].Home;
            Tile goal = regions.NearestReachable(context, players[number].Home, foe);
            context.WalkDistance(terrain, goal, distance, new() { Exits = exits });
            context.BakeFlowField(exits, distance, players[number].Flow);
        }

        private void Hatch(Unit unit)
        {
            unit.Tile = players[unit.Player].Home;
            unit.Health = 20 + Roll(60);
            Viewer eyes = new(unit.Tile, (6 + Roll(4)) * Library.SightUnit, unit.Flying ? ViewerFlags.Flying : 0);
            unit.Eyes = fog.Add(context, unit.Player, eyes);
        }

        private void March(Unit unit)
        {
            int rest = HasCreepOf(unit.Player, unit.Tile) ? 3 : 2;
            unit.Stamina = Math.Min(unit.Stamina + rest, 2 * Library.DiagonalCost);
            if (unit.Stamina < Library.DiagonalCost)
            {
                return;
            }
            int ordered = players[unit.Player].Flow[unit.Tile];
            int exit = ordered == 0 || Roll(3) == 0 ? 1 << Roll(8) : ordered;
            int direction = 0;
            while (1 << direction != exit)
            {
                ++direction;
            }
            Tile next = new(unit.Tile.X + steps[direction].X, unit.Tile.Y + steps[direction].Y);
            // A tower may have gone up since the flow field was made.
            if (unit.Flying ? context.CanFly(terrain, unit.Tile, next) : (exits[unit.Tile] & exit) != 0)
            {
                unit.Stamina -= direction % 2 == 0 ? Library.StraightCost : Library.DiagonalCost;
                unit.Tile = next;
            }
        }

        /// <summary>A foe's creep hurts a unit while that foe can see it. The dead hatch again at home.</summary>
        private void Suffer(Unit unit)
        {
            int foe = unit.Player ^ (2 + (ticks % (Players - 2)));
            if (HasCreepOf(foe, unit.Tile) && fog.Visibility(context, foe, unit.Tile) == Visibility.Visible)
            {
                unit.Health -= 4;
            }
            if (unit.Health <= 0)
            {
                fog.Remove(context, unit.Eyes);
                Hatch(unit);
            }
        }

        /// <summary>A unit plants a tumour where it stands, and its player's oldest dies.</summary>
        private void PlantCreep(int number)
        {
            Player own = players[number];
            ref ulong tumour = ref own.Tumours[own.Planted++ % own.Tumours.Length];
            if (tumour != 0)
            {
                creep.Remove(context, tumour);
            }
            tumour = creep.Add(context, CreepAt(AnyUnitOf(number).Tile, number, 7));
        }

        /// <summary>Pulls a player's tower down, and builds one beside a unit if the ground is firm and no route would
        /// close.</summary>
        private void MoveTower(int number)
        {
            Player own = players[number];
            if (!own.Tower.IsEmpty)
            {
                Reshape(own.Tower, -1);
                own.Tower = default;
            }
            Tile builder = AnyUnitOf(number).Tile;
            Rect site = Rect.At(new(builder.X + 3, builder.Y - 5), 3, 3);
            bool isTaken = false;
            foreach (Unit unit in units)
            {
                isTaken |= site.Contains(unit.Tile) || site.Contains(players[unit.Player].Home);
            }
            if (!isTaken && !regions.WouldSeal(context, site) &&
                context.FoundationOf(terrain, site) == Foundation.Firm && terrain.Level[site.X0, site.Y0] < 255)
            {
                own.Tower = site;
                Reshape(site, 1);
            }
        }

        /// <summary>A tower stands on a plinth one level high. All that is derived follows the edit.</summary>
        private void Reshape(Rect site, int rise)
        {
            Rect dirty = context.SetLevel(map, site, terrain.Level[site.X0, site.Y0] + rise).Joined(rise > 0
                ? context.PlaceBlocker(map, site, BlockedBy.Obstacle)
                : context.RemoveBlocker(map, site, BlockedBy.Obstacle));
            context.UpdateExits(terrain, dirty, exits);
            regions.Update(context, terrain, dirty);
            creep.Update(context, terrain, dirty);
            fog.Update(context, terrain, dirty);
        }

        private sealed class Unit
        {
            public Tile Tile;
            public int Player;
            public bool Flying;
            public int Health;
            public int Stamina; // The walk cost that it may spend.
            public ulong Eyes;
        }

        private sealed class Player
        {
            public readonly Tile Home;
            public readonly Layer<byte> Flow;
            public readonly ulong[] Tumours = new ulong[16];
            public int Planted;
            public Rect Tower;

            public Player(Tile home, Layer<byte> flow) => (Home, Flow) = (home, flow);
        }
    }

    internal static class SkirmishTests
    {
        /// <summary>Compiling a method takes managed memory, so a short game first calls each one.</summary>
        public static void ItEndsOnThePinnedHashAndItsTicksMakeNoGarbage(Context context)
        {
            Play(context, 400);
            (ulong hash, long garbage) = Play(context, 1000);
            Console.WriteLine($"  the skirmish ends on {hash:X16}, and its ticks take {garbage} managed bytes");
            Expect.Equal(0xC297FFBBF56BFD4F, hash);
            Expect.Equal(0, garbage);
            Expect.True(Expect.Garbage(() => GC.KeepAlive(new object())) > 0);
        }

        private static (ulong Hash, long Garbage) Play(Context context, int ticks)
        {
            using Skirmish game = new(context);
            long garbage = 0;
            Action tick = game.Tick;
            for (int i = 0; i < ticks; ++i)
            {
                garbage += Expect.Garbage(tick);
            }
            return (game.Hash(), garbage);
        }
    }
}
