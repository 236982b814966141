package throng_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// No linter has this rule: a statement that changes something gets a line of its own.
func TestNoConditionHidesAChange(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" {
			return cmp.Or(err, fs.SkipDir)
		}
		if filepath.Ext(path) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			condition, _ := node.(*ast.IfStmt)
			if condition == nil || condition.Init == nil {
				continue
			}
			if assignment, _ := condition.Init.(*ast.AssignStmt); assignment == nil || assignment.Tok != token.DEFINE {
				t.Errorf("%s: move the statement out of the if", files.Position(condition.Pos()))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
