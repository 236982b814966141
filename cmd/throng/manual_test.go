package main

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// A release takes its man pages from this test, which keeps their generator out of the binary.
var manFolder = flag.String("man", "", "keep the man pages in this folder")

func TestManPages(t *testing.T) {
	folder, root := cmp.Or(*manFolder, t.TempDir()), newRootCommand()
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Throng", Manual: "Throng Manual"}, folder); err != nil {
		t.Fatal(err)
	}
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		page, err := os.ReadFile(filepath.Join(folder, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		if err != nil || cmd.Short == "" || !strings.Contains(string(page), ".SH OPTIONS") {
			t.Errorf("%s has no summary or no complete page: %v", cmd.CommandPath(), err)
		}
		for _, child := range cmd.Commands() {
			if child.IsAvailableCommand() {
				check(child)
			}
		}
	}
	check(root)
}
