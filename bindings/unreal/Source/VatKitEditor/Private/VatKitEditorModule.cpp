#include "Modules/ModuleManager.h"
#include "VatKitWatcher.h"

class FVatKitEditorModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		if (VatKit::OpenLibrary() && !IsRunningCommandlet())
		{
			Watcher = MakeUnique<VatKit::FWatcher>();
		}
	}

	virtual void ShutdownModule() override { Watcher.Reset(); }

private:
	TUniquePtr<VatKit::FWatcher> Watcher;
};

IMPLEMENT_MODULE(FVatKitEditorModule, VatKitEditor)
