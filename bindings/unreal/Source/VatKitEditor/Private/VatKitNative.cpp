#include "VatKitNative.h"

#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Serialization/JsonSerializer.h"

DEFINE_LOG_CATEGORY(LogVatKit);

namespace VatKit
{
static FString LibraryProblem = TEXT("is not loaded yet");

FString PluginFolder()
{
	return FPaths::ConvertRelativePathToFull(IPluginManager::Get().FindPlugin(TEXT("VatKit"))->GetBaseDir());
}

FString PluginVersion()
{
	return IPluginManager::Get().FindPlugin(TEXT("VatKit"))->GetDescriptor().VersionName;
}

static FString LibraryFile()
{
	return PluginFolder() / UTF8_TO_TCHAR(VATKIT_LIBRARY_PATH);
}

// The handle is never freed, because Windows keeps the addresses that it has delay-loaded.
static FString FindLibraryProblem()
{
	if (!FPlatformProcess::GetDllHandle(*LibraryFile()))
	{
		return TEXT("is missing or cannot be loaded");
	}
	if (vatkit_abi_version() != VATKIT_ABI_VERSION)
	{
		return FString::Printf(TEXT("has ABI version %u, not %d"), vatkit_abi_version(), VATKIT_ABI_VERSION);
	}
	// An older one may lack a function, and calling that would end the editor.
	const FString Version = UTF8_TO_TCHAR(vatkit_version());
	return Version == PluginVersion() ? FString() : FString::Printf(TEXT("is version %s, not %s"), *Version, *PluginVersion());
}

bool OpenLibrary()
{
	LibraryProblem = FindLibraryProblem();
	return RequireLibrary();
}

bool RequireLibrary()
{
	return LibraryProblem.IsEmpty()
		|| Refuse(LibraryFile(), TEXT("the plugin is disabled, because its library ") + LibraryProblem,
			TEXT("Close the editor, and run `vatkit setup` on the project"));
}

bool Refuse(const FString& Subject, const FString& Cause, const FString& Remedy)
{
	UE_LOG(LogVatKit, Error, TEXT("%s: %s. %s."), *Subject, *Cause, *Remedy);
	return false;
}

bool FError::Log(const FString& Subject) const
{
	const FString Message = UTF8_TO_TCHAR(vatkit_error_message(Handle));
	const FString Remedy = UTF8_TO_TCHAR(vatkit_error_remedy(Handle));
	const FString Start = Message.StartsWith(Subject) ? FString() : Subject + TEXT(": ");
	UE_LOG(LogVatKit, Error, TEXT("%s%s; %s"), *Start, *Message, *Remedy);
	return false;
}

TSharedPtr<FJsonObject> ParseJson(const FString& Text)
{
	TSharedPtr<FJsonObject> Object;
	return FJsonSerializer::Deserialize(TJsonReaderFactory<>::Create(Text), Object) ? Object : TSharedPtr<FJsonObject>();
}

FString FromProject(const FString& Path)
{
	return FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(FPaths::ProjectDir()), Path);
}
}
