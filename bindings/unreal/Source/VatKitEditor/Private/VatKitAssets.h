// Finding, making and tagging assets by their package's path, such as /Game/VAT/SM_flag.
#pragma once

#include "UObject/Object.h"
#include "VatKitNative.h"

namespace VatKit
{
/** The same name as the library gives an asset in an import preset. */
FString ObjectName(const FString& Name);
FString PathOf(const UObject& Asset);

FString TagOf(UObject& Asset, const TCHAR* Name);
void SetTag(UObject& Asset, const TCHAR* Name, const FString& Value);

bool LoadOfClass(const FString& Path, UClass* Class, UObject*& OutAsset);
UObject* CreateOfClass(const FString& Path, UClass* Class);

/** False, with an error in the log, if the path holds something else. A missing asset is no failure. */
template <typename T>
bool Load(const FString& Path, T*& OutAsset)
{
	UObject* Found = nullptr;
	const bool bFits = LoadOfClass(Path, T::StaticClass(), Found);
	OutAsset = Cast<T>(Found);
	return bFits;
}

/** Null, with an error in the log, if no asset can have this path. */
template <typename T>
T* Create(const FString& Path)
{
	return Cast<T>(CreateOfClass(Path, T::StaticClass()));
}

template <typename T>
T* LoadOrCreate(const FString& Path)
{
	T* Asset = nullptr;
	return Load(Path, Asset) && !Asset ? Create<T>(Path) : Asset;
}
}
