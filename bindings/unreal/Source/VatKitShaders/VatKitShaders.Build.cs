using UnrealBuildTool;

public class VatKitShaders : ModuleRules
{
	public VatKitShaders(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PrivateDependencyModuleNames.AddRange(new[] { "Core", "Projects", "RenderCore" });
	}
}
