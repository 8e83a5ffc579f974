using System;

namespace Vatkit
{
    /// <summary>A named range of a bake's frames.</summary>
    [Serializable]
    public struct VatClip
    {
        public string name;
        public int firstFrame;
        public int frameCount;
        public float fps;

        /// <summary>Whether the last frame blends into the first.</summary>
        public bool seamless;
    }
}
