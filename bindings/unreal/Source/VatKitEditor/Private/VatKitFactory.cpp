#include "VatKitFactory.h"

#include "EditorFramework/AssetImportData.h"
#include "Misc/Paths.h"
#include "VatKitImport.h"
#include "VatKitRecipe.h"

UVatKitFactory::UVatKitFactory()
{
	SupportedClass = UVatKitRecipe::StaticClass();
	bCreateNew = false;
	bEditorImport = true;
	bText = false;
	Formats.Add(TEXT("vatkit;Vertex animation recipe"));
}

UObject* UVatKitFactory::FactoryCreateFile(UClass*, UObject* InParent, FName InName, EObjectFlags Flags,
	const FString& Filename, const TCHAR*, FFeedbackContext*, bool& bOutOperationCanceled)
{
	const FString File = FPaths::ConvertRelativePathToFull(Filename);
	UVatKitRecipe* Existing = FindObject<UVatKitRecipe>(InParent, *InName.ToString());
	const VatKit::FOutcome Outcome = VatKit::BakeRecipe(File, Existing);
	bOutOperationCanceled = Outcome.bCancelled;
	if (!Outcome.Bake)
	{
		return nullptr;
	}
	UVatKitRecipe* Recipe = Existing ? Existing : NewObject<UVatKitRecipe>(InParent, InName, Flags);
	if (VatKit::Apply(*Outcome.Bake, File, *Recipe))
	{
		return Recipe;
	}
	if (!Existing)
	{
		Recipe->ClearFlags(RF_Public | RF_Standalone);
		Recipe->MarkAsGarbage();
	}
	return nullptr;
}

bool UVatKitFactory::CanReimport(UObject* Obj, TArray<FString>& OutFilenames)
{
	const UVatKitRecipe* Recipe = Cast<UVatKitRecipe>(Obj);
	if (!Recipe || !Recipe->AssetImportData)
	{
		return false;
	}
	OutFilenames.Add(Recipe->AssetImportData->GetFirstFilename());
	return true;
}

void UVatKitFactory::SetReimportPaths(UObject* Obj, const TArray<FString>& NewReimportPaths)
{
	const UVatKitRecipe* Recipe = Cast<UVatKitRecipe>(Obj);
	if (Recipe && Recipe->AssetImportData && NewReimportPaths.Num() == 1)
	{
		Recipe->AssetImportData->UpdateFilenameOnly(NewReimportPaths[0]);
	}
}

EReimportResult::Type UVatKitFactory::Reimport(UObject* Obj)
{
	TArray<FString> Files;
	if (!CanReimport(Obj, Files))
	{
		return EReimportResult::Failed;
	}
	UVatKitRecipe* Recipe = Cast<UVatKitRecipe>(Obj);
	const VatKit::FOutcome Outcome = VatKit::BakeRecipe(Files[0], Recipe);
	if (Outcome.bCancelled)
	{
		return EReimportResult::Cancelled;
	}
	return Outcome.Bake && VatKit::Apply(*Outcome.Bake, Files[0], *Recipe) ? EReimportResult::Succeeded : EReimportResult::Failed;
}
