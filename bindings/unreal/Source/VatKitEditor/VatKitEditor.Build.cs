using UnrealBuildTool;

public class VatKitEditor : ModuleRules
{
	public VatKitEditor(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine" });
		PrivateDependencyModuleNames.AddRange(new[]
		{
			"AssetRegistry", "EditorScriptingUtilities", "Json", "MaterialEditor", "MeshDescription", "Projects",
			"StaticMeshDescription", "UnrealEd", "VatKitLibrary", "VatKitRuntime",
		});
	}
}
