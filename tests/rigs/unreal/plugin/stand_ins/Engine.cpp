// Objects, the mesh build and the material editor. The rig gives this file every stand-in header.
using Library = UMaterialEditingLibrary;

static std::vector<UObject*>& Classes() { static std::vector<UObject*> All; return All; }

UClass* StandIn::AddClass(const TCHAR* Name, UClass* Base, UObject* (*Make)())
{
	static UObject Script;
	Script.StandIn.Name = u"/Script/Engine";
	UClass* Class = new UClass;
	Class->StandIn.Name = Name, Class->StandIn.Outer = &Script, Class->StandInBase = Base, Class->StandInMake = Make;
	Classes().push_back(Class);
	return Class;
}

UObject* StandIn::FindByPath(const FString& Path)
{
	for (UObject* Object : Path.StartsWith(u"/Script/") ? Classes() : Objects)
		if (Object->StandIn.bAlive && Object->GetPathName() == Path) return Object;
	return nullptr;
}

UObject* StandIn::MakeObject(UObject* Outer, UClass* Class, FName Name)
{
	UObject* Object = Class->StandInMake();
	Object->StandIn.Class = Class, Object->StandIn.Outer = Outer, Object->StandIn.Name = Name.ToString();
	// Nodes have no names here. For any other object, Unreal would replace the old one, or crash.
	if (Name != FName())
	{
		check(!FindByPath(Object->GetPathName()));
		Objects.push_back(Object);
	}
	return Object;
}

UPackage* UObject::GetPackage() const { return StandIn.Outer ? StandIn.Outer->GetPackage() : Cast<UPackage>(const_cast<UObject*>(this)); }

bool UObject::IsA(const UClass* Class) const
{
	for (const UClass* Own = StandIn.Class; Own; Own = Own->StandInBase) if (Own == Class) return true;
	return !Class;
}

UPackage* CreatePackage(const TCHAR* Name)
{
	UPackage* Old = FindObject<UPackage>(nullptr, Name);
	return Old ? Old : NewObject<UPackage>(nullptr, Name);
}

FString FPackageName::GetShortName(const FString& Name) { return FPaths::GetCleanFilename(Name); }
FString FPackageName::GetLongPackagePath(const FString& Name) { return FPaths::GetPath(Name); }

bool FPackageName::IsValidLongPackageName(const FString& Name, bool)
{
	return std::u16string(*Name).find_first_of(u"\\:*?\"<>|' ,.&!~\n\r\t@#") == std::u16string::npos
		&& StandIn::MountPoints.ContainsByPredicate([&](auto& Root) { return Name.StartsWith(Root); });
}

bool FPackageName::TryConvertFilenameToLongPackageName(const FString& File, FString& OutName)
{
	const FString Content = FPaths::ConvertRelativePathToFull(u"Content/");
	OutName = File.Replace(*Content, u"/Game/").Replace(u".uasset", u"");
	return File.StartsWith(Content);
}

int32 UStaticMesh::GetMaterialIndexFromImportedMaterialSlotName(FName Name) const
{
	for (int32 Index = 0; Index < Materials.Num(); ++Index) if (Materials[Index].ImportedMaterialSlotName == Name) return Index;
	return INDEX_NONE;
}

// Refuses every setting that would alter the data. Like Unreal's, it drops triangles with two corners in one place.
void UStaticMesh::Build(bool, TArray<FText>*)
{
	check(!NaniteSettings.bEnabled && !bAutoComputeLODScreenSize && ImportVersion == LastVersion);
	RenderData = {{{1e30, 1e30, 1e30}, {-1e30, -1e30, -1e30}}, {}, {}};
	for (int32 Lod = 0; Lod < Models.Num(); ++Lod)
	{
		const FMeshBuildSettings& Settings = Models[Lod].BuildSettings;
		const FMeshDescription& Mesh = Models[Lod].StandInDescription;
		check(Settings.bUseFullPrecisionUVs && !Settings.bGenerateLightmapUVs && !Settings.bRemoveDegenerates);
		check(!Settings.bRecomputeNormals && !Settings.bRecomputeTangents && !Models[Lod].bStandInReduced && Mesh.bCommitted);
		for (int32 Group = 0; Group < Mesh.Groups.Num(); ++Group)
		{
			const TArray<int32>& Corners = Mesh.Groups[Group];
			check(Corners.Num() > 0 && Sections.Get(Lod, Group).MaterialIndex == GetMaterialIndexFromImportedMaterialSlotName(Mesh.SlotNames[0][Group]));
			for (int32 Corner = 0; Lod == 0 && Corner < Corners.Num(); ++Corner)
			{
				const auto At = [&](int32 Turn) { return Mesh.Positions[0][Mesh.Instances[Corners[Corner / 3 * 3 + (Corner + Turn) % 3]]]; };
				if (At(0) == At(1) || At(1) == At(2) || At(2) == At(0)) continue;
				auto& [Min, Max] = RenderData->Box;
				Min = {std::min<double>(Min.X, At(0).X), std::min<double>(Min.Y, At(0).Y), std::min<double>(Min.Z, At(0).Z)};
				Max = {std::max<double>(Max.X, At(0).X), std::max<double>(Max.Y, At(0).Y), std::max<double>(Max.Z, At(0).Z)};
				RenderData->Corners.Add(Corners[Corner]);
				// The builder takes colours as linear, and stores them as sRGB bytes.
				const double Red = Mesh.Colors[0][Corners[Corner]].X;
				RenderData->StandInReds.Add(std::lround(255 * (Red <= 0.0031308 ? 12.92 * Red : 1.055 * std::pow(Red, 1 / 2.4) - 0.055)));
			}
		}
	}
}

// The nodes that the plugin knows only by name.
#define PLAIN_NODE(Name, Base, ...) struct UMaterialExpression##Name : Base { STAND_IN_NODE(Name, Base, __VA_ARGS__) };
PLAIN_NODE(Time, UMaterialExpression)
namespace Unexported { PLAIN_NODE(PerInstanceCustomData, UMaterialExpression) }
PLAIN_NODE(TwoSidedSign, UMaterialExpression)
PLAIN_NODE(PreSkinnedNormal, UMaterialExpression)
PLAIN_NODE(PreSkinnedPosition, UMaterialExpression)
PLAIN_NODE(VertexInterpolator, UMaterialExpression, u"VS")
PLAIN_NODE(Multiply, UMaterialExpression, u"A", u"B")
PLAIN_NODE(LinearInterpolate, UMaterialExpression, u"A", u"B", u"Alpha")
PLAIN_NODE(TextureObjectParameter, UMaterialExpressionTextureSampleParameter)
struct UMaterialExpressionTextureSampleParameter2D : UMaterialExpressionTextureSampleParameter
{
	STAND_IN_NODE(TextureSampleParameter2D, UMaterialExpressionTextureSampleParameter, u"UVs")
	UMaterialExpressionTextureSampleParameter2D() { Outputs = {FName(u"RGB"), FName(u"R"), FName(u"G"), FName(u"B"), FName(u"A")}; }
};

bool UMaterialExpressionMaterialFunctionCall::SetMaterialFunction(UMaterialFunction* Function)
{
	StandInFunction = Function, Outputs = {};
	for (UMaterialExpression* Node : Function->GetExpressionCollection().Expressions)
	{
		if (auto* Input = Cast<UMaterialExpressionFunctionInput>(Node)) StandInPins.Add(Input->InputName);
		if (auto* Output = Cast<UMaterialExpressionFunctionOutput>(Node)) Outputs.Add(Output->OutputName);
	}
	return true;
}

static UMaterialExpression* AddNode(auto* Host, UClass* Class)
{
	auto* Node = NewObject<UMaterialExpression>(Host, Class, {}, {});
	return Host->GetExpressionCollection().Expressions.Add(Node), Node;
}
static void DeleteNode(auto* Host, UMaterialExpression* Node) { Host->GetExpressionCollection().Expressions.RemoveAll([&](auto Each) { return Each == Node; }); }
UMaterialExpression* Library::CreateMaterialExpression(UMaterial* Host, UClass* Class, int32, int32) { return AddNode(Host, Class); }
UMaterialExpression* Library::CreateMaterialExpressionInFunction(UMaterialFunction* Host, UClass* Class, int32, int32) { return AddNode(Host, Class); }
void Library::DeleteMaterialExpression(UMaterial* Host, UMaterialExpression* Node) { DeleteNode(Host, Node); }
void Library::DeleteMaterialExpressionInFunction(UMaterialFunction* Host, UMaterialExpression* Node) { DeleteNode(Host, Node); }

static bool HasOutput(UMaterialExpression* Node, const FString& Name)
{
	return Node->Outputs.ContainsByPredicate([&](auto& Output) { return Name.IsEmpty() || Output.OutputName == FName(*Name); });
}

bool Library::ConnectMaterialExpressions(UMaterialExpression* From, FString Output, UMaterialExpression* To, FString Input)
{
	const TArray<FName> Pins = To->StandInInputs();
	const FName Pin = Input.IsEmpty() && Pins.Num() > 0 ? Pins[0] : FName(*Input);
	return HasOutput(From, Output) && Pins.Contains(Pin) && To->StandInWires.Add(Pin, From);
}

bool Library::ConnectMaterialProperty(UMaterialExpression* From, FString Output, EMaterialProperty Property)
{
	return HasOutput(From, Output) && (Cast<UMaterial>(From->StandIn.Outer)->StandInOutputs.Add(Property, Output), true);
}

// What Unreal's compiler would refuse: a pin without a wire, a missing include, a sampler that does not suit its texture.
static void Compile(const FMaterialExpressionCollection& Nodes)
{
	for (UMaterialExpression* Node : Nodes.Expressions)
	{
		for (const FName& Pin : Cast<UMaterialExpressionMaterialFunctionCall>(Node) ? TArray<FName>() : Node->StandInInputs())
			check(Node->StandInWires.Contains(Pin));
		if (auto* Custom = Cast<UMaterialExpressionCustom>(Node))
			for (const FString& Path : Custom->IncludeFilePaths) check(FPaths::FileExists(StandIn::ShaderFolders[FPaths::GetPath(Path)] / FPaths::GetCleanFilename(Path)));
		if (auto* Image = Cast<UMaterialExpressionTextureSampleParameter>(Node))
			check(Image->Texture->SRGB == (Image->SamplerType == SAMPLERTYPE_Color));
	}
}
void Library::RecompileMaterial(UMaterial* Material) { Compile(Material->GetExpressionCollection()); }
void Library::UpdateMaterialFunction(UMaterialFunction* Function, UMaterial*) { Compile(Function->GetExpressionCollection()); }

template <typename T>
static void ListNames(UObject* Host, TArray<FName>& Names)
{
	if (auto* Instance = Cast<UMaterialInstanceConstant>(Host)) return ListNames<T>(Instance->Parent, Names);
	if (!Host) return;
	auto* Material = Cast<UMaterial>(Host);
	for (UMaterialExpression* Node : (Material ? Material->GetExpressionCollection() : Cast<UMaterialFunction>(Host)->GetExpressionCollection()).Expressions)
	{
		if (auto* Parameter = Cast<T>(Node)) Names.Add(Parameter->ParameterName);
		if (auto* Call = Cast<UMaterialExpressionMaterialFunctionCall>(Node)) ListNames<T>(Call->StandInFunction, Names);
	}
}
void Library::GetScalarParameterNames(UMaterialInterface* Material, TArray<FName>& Names) { ListNames<UMaterialExpressionScalarParameter>(Material, Names); }
void Library::GetStaticSwitchParameterNames(UMaterialInterface* Material, TArray<FName>& Names) { ListNames<UMaterialExpressionStaticSwitchParameter>(Material, Names); }
void Library::GetTextureParameterNames(UMaterialInterface* Material, TArray<FName>& Names) { ListNames<UMaterialExpressionTextureSampleParameter>(Material, Names); }

float Library::GetMaterialInstanceScalarParameterValue(UMaterialInstanceConstant* Instance, FName Name)
{
	TArray<FName> Names;
	GetScalarParameterNames(Instance, Names);
	return Names.Contains(Name) ? Instance->StandInScalars.FindRef(Name) : 0;
}

bool IAssetRegistry::GetReferencers(FName PackageName, TArray<FName>& OutReferencers) const
{
	const auto IsInIt = [&](const FTextureParameterValue& Value) { return FName(*Value.ParameterValue->GetPackage()->GetName()) == PackageName; };
	for (UObject* Object : StandIn::Objects)
		if (auto* Instance = Cast<UMaterialInstanceConstant>(Object); Instance && Instance->TextureParameterValues.ContainsByPredicate(IsInIt))
			OutReferencers.Add(FName(*Instance->GetPackage()->GetName()));
	return true;
}

UTexture* Library::GetMaterialInstanceTextureParameterValue(UMaterialInstanceConstant* Instance, FName Name)
{
	for (const auto& Value : Instance->TextureParameterValues) if (Value.ParameterInfo.Name == Name) return Value.ParameterValue;
	return nullptr;
}
