package main

import (
	"bytes"
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An editor completes only keywords that are spelled out, so Python's functions are written from the flags.
var writePython = flag.Bool("python", false, "write the functions of the Python package anew")

func TestPythonFunctionsMatchTheFlags(t *testing.T) {
	const folder = "../../python/src/throng/_commands"
	layout := template.Must(template.ParseFiles("testdata/python.tmpl"))
	check := func(name, part string, data any) {
		var wanted bytes.Buffer
		err, path := layout.ExecuteTemplate(&wanted, part, data), filepath.Join(folder, name+".py")
		if *writePython {
			err = cmp.Or(err, os.WriteFile(path, wanted.Bytes(), 0o666))
		}
		if found, _ := os.ReadFile(path); err != nil || !bytes.Equal(found, wanted.Bytes()) {
			t.Errorf("%s is out of date (%v); run: go test ./cmd/throng -run Python -python", path, err)
		}
	}
	var functions []pythonFunction
	for _, cmd := range newRootCommand().Commands() {
		if strings.HasSuffix(cmd.Use, "FILE...") && cmd.Flag("output") != nil || cmd.Name() == "simulate" {
			functions = append(functions, functionFor(cmd))
			check(cmd.Name(), "function", functionFor(cmd))
		}
	}
	check("__init__", "index", functions)
	if files, _ := filepath.Glob(filepath.Join(folder, "*.py")); len(files) != len(functions)+1 {
		t.Errorf("%s has %d files for %d commands", folder, len(files), len(functions))
	}
}

type pythonFunction struct {
	Name, Class, Summary, About string
	Series                      []string
	Keywords                    []pythonKeyword
}

type pythonKeyword struct{ Name, Type, About string }

func functionFor(cmd *cobra.Command) pythonFunction {
	name := cmd.Name()
	function := pythonFunction{
		Name: name, Class: strings.ToUpper(name[:1]) + name[1:] + "Result",
		Summary: cmd.Short, About: strings.ReplaceAll(cmd.Long, "\n", "\n    "),
	}
	function.About = strings.ReplaceAll(function.About, "\n    \n", "\n\n")
	if choices, offered := cmd.GetFlagCompletionFunc("series"); offered {
		function.Series, _ = choices(cmd, nil, "")
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		takes, about := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			about += " (default: " + f.DefValue + ")"
		}
		function.Keywords = append(function.Keywords, pythonKeyword{keywordFor(f.Name), pythonType(f, takes), about})
	})
	return function
}

// pythonType goes by what a flag's usage says that it takes, and else by its Go type.
func pythonType(f *pflag.Flag, takes string) string {
	if takes == "FILE" && strings.Contains(f.Usage, "write ") {
		takes = "OUTPUT"
	}
	goType, repeats := strings.CutSuffix(strings.Replace(f.Value.Type(), "Array", "Slice", 1), "Slice")
	one := cmp.Or(
		map[string]string{"bool": "bool", "int": "int", "uint16": "int", "uint64": "int", "float64": "float", "duration": "t.Length"}[goType],
		map[string]string{
			"FILE": "t.Table", "CSV": "t.Table", "OUTPUT": "t.Path", "JSON": "t.Path | Result", "AREA": "t.Area", "ZONE": "t.Zone",
			"TIME": "t.Time", "DATE": "t.Date", "LENGTH": "t.Length", "LAT,LON": "t.Point", "LAT,LON,RADIUS": "t.Circle",
			"COLUMN": "str | int", "TOPIC": "str | int", "COLUMN=VALUE": "t.Condition",
		}[takes],
		"str")
	switch {
	case one == "bool":
		return "bool = " + map[string]string{"true": "True", "false": "False"}[f.DefValue]
	case repeats:
		return "t.Several[" + one + "] | None = None"
	}
	return one + " | None = None"
}
