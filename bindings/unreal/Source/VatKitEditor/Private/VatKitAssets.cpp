#include "VatKitAssets.h"

#include "AssetRegistry/AssetRegistryModule.h"
#include "EditorAssetLibrary.h"
#include "Misc/PackageName.h"
#include "UObject/Package.h"

namespace VatKit
{
FString ObjectName(const FString& Name)
{
	FString Plain = Name.Left(100);
	for (TCHAR& Letter : Plain)
	{
		if (FChar::IsWhitespace(Letter) || (Letter < 128 && !FChar::IsAlnum(Letter)))
		{
			Letter = TEXT('_');
		}
	}
	// Unreal takes both for no name at all.
	return Plain.IsEmpty() || Plain == TEXT("None") ? Plain + TEXT("_") : Plain;
}

FString PathOf(const UObject& Asset)
{
	return Asset.GetPackage()->GetName();
}

// The Python importer reads and writes the same tags.
FString TagOf(UObject& Asset, const TCHAR* Name)
{
	return UEditorAssetLibrary::GetMetadataTag(&Asset, FName(Name));
}

void SetTag(UObject& Asset, const TCHAR* Name, const FString& Value)
{
	UEditorAssetLibrary::SetMetadataTag(&Asset, FName(Name), Value);
}

static bool RequireAssetPath(const FString& Path)
{
	return FPackageName::IsValidLongPackageName(Path, true)
		|| Refuse(Path, TEXT("no asset can have this path"), TEXT("Use a folder such as /Game/VAT"));
}

bool LoadOfClass(const FString& Path, UClass* Class, UObject*& OutAsset)
{
	OutAsset = nullptr;
	if (!RequireAssetPath(Path))
	{
		return false;
	}
	const FString ObjectPath = Path + TEXT(".") + FPackageName::GetShortName(Path);
	OutAsset = LoadObject<UObject>(nullptr, *ObjectPath, nullptr, LOAD_NoWarn | LOAD_Quiet);
	return !OutAsset || OutAsset->IsA(Class)
		|| Refuse(Path, TEXT("it is not a ") + Class->GetName(), TEXT("Rename or move it"));
}

UObject* CreateOfClass(const FString& Path, UClass* Class)
{
	if (!RequireAssetPath(Path))
	{
		return nullptr;
	}
	const FName Name(*FPackageName::GetShortName(Path));
	UObject* Asset = NewObject<UObject>(CreatePackage(*Path), Class, Name, RF_Public | RF_Standalone | RF_Transactional);
	FAssetRegistryModule::AssetCreated(Asset);
	Asset->MarkPackageDirty();
	return Asset;
}
}
