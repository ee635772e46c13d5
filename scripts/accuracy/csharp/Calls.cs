// Prints what Roslyn resolves each call to, in the format that compare-calls.ts reads.
// Usage: dotnet run --project scripts/accuracy/csharp -- REPOSITORY SYMBOL,SYMBOL SOURCE_FOLDER...
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: args[1].Split(','));
var trees = args.Skip(2)
    .SelectMany(folder => Directory.EnumerateFiles(Path.Combine(root, folder), "*.cs", SearchOption.AllDirectories))
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, Path.GetRelativePath(root, path)))
    .ToList();
var implicitUsings = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks";
var usings = CSharpSyntaxTree.ParseText(string.Concat(implicitUsings.Split(' ').Select(name => $"global using {name};")), options);
var libraries = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator);
var compilation = CSharpCompilation.Create("all", trees.Append(usings), libraries.Select(path => MetadataReference.CreateFromFile(path)));

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    // The arms of `#if` that these symbols switch off are not compiled.
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(trivia => trivia.IsKind(SyntaxKind.DisabledTextTrivia)))
    {
        var lines = skipped.GetLocation().GetLineSpan();
        for (var line = lines.StartLinePosition.Line; line < lines.EndLinePosition.Line; line++) Console.WriteLine($"{tree.FilePath}:{line + 1}\t?");
    }
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is ExpressionSyntax item && node.Parent.IsKind(SyntaxKind.CollectionInitializerExpression))
        {
            var add = model.GetCollectionInitializerSymbolInfo(item).Symbol;
            Print(Place(item.GetLocation()), add?.Name ?? "?", add);
        }
        SyntaxNode callee = node switch
        {
            InvocationExpressionSyntax { Expression: MemberAccessExpressionSyntax access } => access.Name,
            InvocationExpressionSyntax call when call.Expression.ToString() != "nameof" => call.Expression,
            ObjectCreationExpressionSyntax creation => creation.Type,
            PrimaryConstructorBaseTypeSyntax or ImplicitObjectCreationExpressionSyntax => node,
            ConstructorInitializerSyntax initializer => initializer.ArgumentList,
            _ => null,
        };
        if (callee == null) continue;
        var site = Place(callee.GetLocation());
        if (model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) Console.WriteLine($"{site}\t?");
        else if (method.MethodKind == MethodKind.Constructor)
        {
            Print(site, method.ContainingType.Name, method.ContainingType);
            if (!method.IsImplicitlyDeclared) Print(site, method.ContainingType.Name, method);
        }
        else Print(site, method.Name, method.MethodKind == MethodKind.DelegateInvoke ? null : method.ReducedFrom ?? method);
    }
}

void Print(string site, string name, ISymbol target)
{
    // The first part of a partial type stands for all of it.
    var source = target?.Locations.Where(location => location.IsInSource).MinBy(location => location.SourceTree.FilePath, StringComparer.Ordinal);
    Console.WriteLine(source == null || target.IsImplicitlyDeclared ? $"{site}\t{name}" : $"{site}\t{name}\t{Place(source)}");
}

string Place(Location location) => $"{location.SourceTree.FilePath}:{location.GetLineSpan().StartLinePosition.Line + 1}";
