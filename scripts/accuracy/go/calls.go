// Prints the calls that go/types resolves in a module, tests included, for ../compare-calls.ts.
// Usage, from the module's folder: go run PATH/calls.go > calls.tsv
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
	ImportMap               map[string]string
	DepOnly                 bool
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	list := exec.Command("go", "list", "-export", "-deps", "-test", "-json", "./...")
	list.Stderr = os.Stderr
	exports := map[string]string{}
	// Dependencies come first.
	for decoder := json.NewDecoder(bytes.NewReader(must(list.Output()))); decoder.More(); {
		var pkg listed
		must(pkg, decoder.Decode(&pkg))
		exports[pkg.ImportPath] = pkg.Export
		if !pkg.DepOnly && !strings.HasSuffix(pkg.ImportPath, ".test") {
			printCalls(pkg, exports)
		}
	}
}

func printCalls(pkg listed, exports map[string]string) {
	root, positions := must(os.Getwd())+"/", token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		files = append(files, must(parser.ParseFile(positions, filepath.Join(pkg.Dir, name), nil, 0)))
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		if variant, found := pkg.ImportMap[path]; found {
			path = variant
		}
		return os.Open(exports[path])
	})}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	must(config.Check(strings.Fields(pkg.ImportPath)[0], positions, files, info))
	place := func(at token.Pos) string {
		position := positions.Position(at)
		if path, isOwn := strings.CutPrefix(position.Filename, root); isOwn {
			return fmt.Sprintf("%s:%d", path, position.Line)
		}
		return ""
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			var name *ast.Ident
			switch node := node.(type) {
			case *ast.CallExpr:
				name = lastName(node.Fun)
			case *ast.CompositeLit:
				name = lastName(node.Type)
			}
			if target := info.Uses[name]; isCallable(target) {
				fmt.Printf("%s\t%s\t%s\n", place(name.Pos()), name.Name, place(target.Pos()))
			}
			return true
		})
	}
}

func lastName(expression ast.Expr) *ast.Ident {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression
	case *ast.SelectorExpr:
		return expression.Sel
	case *ast.IndexExpr:
		return lastName(expression.X)
	case *ast.IndexListExpr:
		return lastName(expression.X)
	}
	return nil
}

// A struct's literal and a conversion to an interface count as calls of that type.
func isCallable(target types.Object) bool {
	switch target := target.(type) {
	case *types.Func:
		return true
	case *types.TypeName:
		switch target.Type().Underlying().(type) {
		case *types.Struct, *types.Interface:
			return !target.IsAlias()
		}
	}
	return false
}
