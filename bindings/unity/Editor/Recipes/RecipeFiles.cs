using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Vatkit.Editor
{
    /// <summary>Finds the files that a recipe names. The library lists them only after a bake that succeeds.</summary>
    internal static class RecipeFiles
    {
        static readonly string[] SettingsFiles = { "vatkit.local.json", "vatkit.json" };
        static readonly Regex Rooted = new Regex(@"^\$\{([^}]*)\}/*(.*)$");
        static readonly Regex Numbered = new Regex(@"^(.*?)(?:#+|%[0-9]*d|\$F[0-9]*)(.*)$");

        public static bool IsCache(string path) =>
            Regex.IsMatch(path, @"\.(abc|fbx|gltf|glb|usd[acz]?|b?geo(\.sc|\.gz)?|obj|ply|stl|pc2|mdd)$", RegexOptions.IgnoreCase);

        /// <summary>The settings files that apply, and the caches, of which one that is missing is listed too.</summary>
        public static List<string> Inputs(string recipeFile)
        {
            string folder = Path.GetDirectoryName(recipeFile);
            var files = SettingsFiles.Select(name => Nearest(folder, name)).Where(file => file != null).ToList();
            try
            {
                string source = Recipe.Read(recipeFile)["source"]?.Text;
                if (source != null)
                    files.AddRange(Sequence(Resolve(source, folder)));
            }
            catch (Exception error) when (VatkitException.IsExpected(error) || error is ArgumentException)
            {
                // The bake reports the same fault, with its remedy.
            }
            return files;
        }

        /// <summary>A path as a recipe in the folder writes it: relative, or starting with ${ROOT}.</summary>
        public static string Resolve(string written, string folder)
        {
            string path = written.Replace('\\', '/');
            var rooted = Rooted.Match(path);
            return Path.GetFullPath(rooted.Success
                ? Path.Combine(RootFolder(rooted.Groups[1].Value, folder), rooted.Groups[2].Value)
                : Path.Combine(folder, path));
        }

        /// <summary>The pattern of the sequence that a file belongs to, or the file if it stands alone.</summary>
        public static string PatternOf(string file)
        {
            var parts = Regex.Match(Path.GetFileName(file), @"^(.*?)([0-9]+)(\.[^.]+(?:\.sc|\.gz)?)$").Groups;
            if (!parts[0].Success)
                return file;
            string name = parts[1].Value + new string('#', parts[2].Length) + parts[3].Value;
            string pattern = Path.Combine(Path.GetDirectoryName(file), name);
            return Sequence(pattern).Count() > 1 ? pattern : file;
        }

        static string RootFolder(string root, string folder)
        {
            string variable = Environment.GetEnvironmentVariable(root);
            if (!string.IsNullOrEmpty(variable))
                return variable;
            foreach (string file in SettingsFiles.Select(name => Nearest(folder, name)).Where(file => file != null))
                if (Recipe.Read(file)["roots"]?[root].Text is string value)
                    return Path.Combine(Path.GetDirectoryName(file), value.Replace('\\', '/'));
            throw new VatkitException($"the root ${{{root}}} is not defined", "add it to \"roots\" in vatkit.local.json");
        }

        static string Nearest(string folder, string name)
        {
            for (; folder != null; folder = Path.GetDirectoryName(folder))
                if (File.Exists(Path.Combine(folder, name)))
                    return Path.Combine(folder, name);
            return null;
        }

        static IEnumerable<string> Sequence(string source)
        {
            var parts = Numbered.Match(Path.GetFileName(source)).Groups;
            if (!parts[0].Success || File.Exists(source))
                return new[] { source };
            var frame = new Regex($"^{Regex.Escape(parts[1].Value)}-?[0-9]+(?i){Regex.Escape(parts[2].Value)}$");
            return Directory.GetFiles(Path.GetDirectoryName(source))
                .Where(file => frame.IsMatch(Path.GetFileName(file)))
                .OrderBy(file => file, StringComparer.Ordinal);
        }
    }
}
