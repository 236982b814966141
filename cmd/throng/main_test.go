package main

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"throng": main}) }

// TestScripts drives the command from outside, as a user would.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true})
}

// runJSON runs a command, and returns its decoded JSON and what it said on stderr.
func runJSON[T any](t *testing.T, command string, args ...string) (result T, said string, err error) {
	var out, messages bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append([]string{command, "--format", "json"}, args...))
	root.SetOut(&out)
	root.SetErr(&messages)
	if err := root.ExecuteContext(t.Context()); err != nil {
		return result, messages.String(), err
	}
	err = json.Unmarshal(out.Bytes(), &result)
	return result, messages.String(), err
}
