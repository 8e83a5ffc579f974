using System;

namespace Vatkit
{
    /// <summary>A position within a clip, in frames from 0.</summary>
    internal struct VatPlayhead
    {
        public double Frame { get; private set; }

        /// <summary>Where it was on the last rendered frame, for motion vectors.</summary>
        public double Previous { get; private set; }

        public void Seek(double frame, int frameCount, bool repeat)
        {
            // Kept within the clip, since a float loses the fraction after hours of play.
            Frame = repeat
                ? frame - Math.Floor(frame / frameCount) * frameCount
                : Math.Max(0, Math.Min(frame, frameCount - 1));
            Previous = Frame;
        }

        /// <summary>Returns whether a clip that plays once has reached its end.</summary>
        public bool Advance(double frames, int frameCount, bool repeat)
        {
            double before = Frame;
            Seek(before + frames, frameCount, repeat);
            Previous = repeat ? Frame - frames : before;
            return !repeat && frames != 0 && AtEnd(frames, frameCount);
        }

        public bool AtEnd(double direction, int frameCount) => direction < 0 ? Frame <= 0 : Frame >= frameCount - 1;
    }
}
