#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "ShaderCore.h"

// A module of its own, because shader folders must be mapped before the editor's modules load.
class FVatKitShadersModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		const FString Folder = IPluginManager::Get().FindPlugin(TEXT("VatKit"))->GetBaseDir() / TEXT("Shaders");
		// A packaged game has no shader sources.
		if (FPaths::DirectoryExists(Folder))
		{
			AddShaderSourceDirectoryMapping(TEXT("/Plugin/VatKit"), Folder);
		}
	}
};

IMPLEMENT_MODULE(FVatKitShadersModule, VatKitShaders)
