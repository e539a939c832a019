#nullable enable
using System;
using System.Linq;
using System.Runtime.InteropServices;

namespace Elevation
{
    /// <summary>Native memory, which is freed by <c>Dispose</c> or else by the finaliser. A handle that is lent
    /// keeps its lender from the finaliser, lasts until that is disposed of, and frees nothing itself.</summary>
    public abstract unsafe class Handle : SafeHandle
    {
        // Both are replaced and never changed, so that threads which only read a handle may share it.
        private Handle[] lent = Array.Empty<Handle>();
        private Handle[] kept = Array.Empty<Handle>();
        private int changes;
        private bool isConst;
        private bool isDisposed;

        private protected Handle(void* pointer, bool isLent) : base(IntPtr.Zero, ownsHandle: !isLent)
        {
            Owner = this;
            SetHandle((IntPtr)pointer);
        }

        /// <inheritdoc/>
        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Itself, unless it is lent.</summary>
        internal Handle Owner { get; private set; }

        /// <summary>Counts the calls that may have moved its grids.</summary>
        internal int GridMoves { get; set; }

        /// <summary>Counts the calls that may have moved its arrays: those that changed it, its owner, or what it has
        /// lent or keeps.</summary>
        internal int ArrayMoves
        {
            get
            {
                int sum = Owner == this ? changes : changes + Owner.changes;
                foreach (Handle each in lent)
                {
                    sum += each.changes;
                }
                foreach (Handle each in kept)
                {
                    sum += each.changes;
                }
                return sum;
            }
        }

        internal void RequireChangeable()
        {
            if (isConst)
            {
                throw new InvalidOperationException(
                    $"this {GetType().Name} is lent only to be read: change it through its {Owner.GetType().Name}");
            }
        }

        internal void NoteChange(bool movesGrids)
        {
            ++changes;
            if (movesGrids)
            {
                ++Owner.GridMoves;
            }
        }

        internal void RequireAlive()
        {
            if (Owner.isDisposed)
            {
                throw new ObjectDisposedException(Owner.GetType().Name);
            }
        }

        /// <summary>For a view that was taken when one of the counts above was <paramref name="then"/>.</summary>
        internal void RequireUnmoved(int then, int now)
        {
            RequireAlive();
            if (then != now)
            {
                throw new InvalidOperationException($"the {GetType().Name} has changed: ask it for this view again");
            }
        }

        /// <summary>The same object each time, so asking in every frame makes no garbage.</summary>
        internal T Lend<T>(void* pointer, bool isConst, Func<IntPtr, T> wrap) where T : Handle
        {
            foreach (Handle each in Owner.lent)
            {
                if (each.handle == (IntPtr)pointer && each.isConst == isConst && each is T same)
                {
                    return same;
                }
            }
            T made = wrap((IntPtr)pointer);
            (made.Owner, made.isConst) = (Owner, isConst);
            Owner.lent = Owner.lent.Append(made).ToArray();
            return made;
        }

        /// <summary>Puts off freeing <paramref name="other"/> until this is freed.</summary>
        internal void Keep(Handle other)
        {
            if (other != this && Array.IndexOf(kept, other) < 0)
            {
                bool added = false;
                other.DangerousAddRef(ref added);
                kept = kept.Append(other).ToArray();
            }
        }

        /// <summary>For a handle that shares the native memory of <paramref name="other"/>, and so calls back whatever
        /// that does, even after it is disposed of.</summary>
        internal void KeepAllOf(Handle other) => Array.ForEach(other.kept, Keep);

        private protected virtual void Destroy() { }

        /// <inheritdoc/>
        protected sealed override void Dispose(bool disposing)
        {
            if (Owner == this)
            {
                isDisposed = true;
                base.Dispose(disposing);
            }
        }

        /// <inheritdoc/>
        protected sealed override bool ReleaseHandle()
        {
            Destroy();
            Array.ForEach(kept, other => other.DangerousRelease());
            return true;
        }
    }
}
