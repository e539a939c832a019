#nullable enable
using System;

namespace Elevation
{
    /// <summary>An array inside a handle. Unlike a span it keeps that handle from the finaliser, and throws once the
    /// handle has been disposed of or changed. Where you fill one in, give it an array of your own.</summary>
    public readonly unsafe struct View<T> where T : unmanaged
    {
        internal readonly Handle? Owner;
        internal readonly T[]? Array;
        private readonly T* first;
        private readonly int changes;

        internal View(void* first, int length, Handle? owner) : this()
        {
            this.first = (T*)first;
            Length = length;
            Owner = owner;
            changes = Owner?.ArrayMoves ?? 0;
        }

        private View(T[]? array) : this() => (Array, Length) = (array, array?.Length ?? 0);

        /// <summary>How many values it has.</summary>
        public int Length { get; }

        /// <summary>A span keeps nothing alive, so hold the owner in a field or a <c>using</c>, and do not change it,
        /// while you have this.</summary>
        public ReadOnlySpan<T> Span => Values;

        internal T* First
        {
            get
            {
                Owner?.RequireUnmoved(changes, Owner.ArrayMoves);
                return first;
            }
        }

        private Span<T> Values => Array ?? new Span<T>(First, Length);

        /// <summary>A copy of one value.</summary>
        public T this[int index]
        {
            get
            {
                T value = Values[Call.Index(index, Length)];
                GC.KeepAlive(Owner);
                return value;
            }
        }

        /// <summary>It copies nothing.</summary>
        public static implicit operator View<T>(T[]? array) => new(array);

        /// <summary>Copies it to the start of <paramref name="values"/>.</summary>
        public void CopyTo(Span<T> values)
        {
            Span.CopyTo(values);
            GC.KeepAlive(Owner);
        }

        /// <summary>A copy that is yours to keep.</summary>
        public T[] ToArray()
        {
            T[] values = new T[Length];
            CopyTo(values);
            return values;
        }

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new(this);

        /// <summary>For <c>foreach</c>.</summary>
        public struct Enumerator
        {
            private readonly View<T> view;
            private int next;

            internal Enumerator(View<T> view) => (this.view, next) = (view, 0);

            /// <summary>The value that it has reached.</summary>
            public readonly T Current => view[next - 1];

            /// <summary>False at the end.</summary>
            public bool MoveNext() => ++next <= view.Length;
        }
    }
}
