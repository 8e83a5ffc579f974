using System;
using UnityEngine;

namespace Vatkit.Editor
{
    /// <summary>The inspector's unsaved edits: a text for each of RecipeField.All.</summary>
    public sealed class RecipeDraft : ScriptableObject
    {
        public string[] values = Array.Empty<string>();
        public string[] saved = Array.Empty<string>();
        public string problem = "";

        internal void Load(string file)
        {
            try
            {
                var recipe = Recipe.Read(file);
                saved = Array.ConvertAll(RecipeField.All, field => field.Read(recipe));
                problem = "";
            }
            catch (Exception error) when (VatkitException.IsExpected(error))
            {
                saved = Array.Empty<string>();
                problem = error.Message;
            }
            values = (string[])saved.Clone();
        }

        /// <summary>Writes only what was edited, so that changes made elsewhere meanwhile survive.</summary>
        internal void Save(string file)
        {
            Recipe recipe = null;
            for (int index = 0; index < values.Length; index++)
                if (values[index] != saved[index])
                    RecipeField.All[index].Write(recipe ??= Recipe.Read(file), values[index]);
            recipe?.Write(file);
            saved = (string[])values.Clone();
        }
    }
}
