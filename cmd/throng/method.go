package main

import (
	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

// methodFlags are the flags that the commands of the published methods share.
type methodFlags struct {
	in  inputFlags
	out outputFlags
	top uint16
}

func (f *methodFlags) register(cmd *cobra.Command) {
	cmd.Flags().Uint16Var(&f.top, "top", 20, "show `N` rows in a table, or all if 0; other formats hold all")
	f.in.register(cmd)
	f.out.register(cmd)
}

// analysis runs a method. It returns the method's result, for its notes, and the document to write.
type analysis func(*throng.Data, throng.Progress) (*throng.Result, report.Document, error)

// run reads the files, analyses them, and writes the result.
func (f *methodFlags) run(cmd *cobra.Command, paths []string, load throng.Load, analyse analysis) error {
	if err := f.out.check(paths...); err != nil {
		return err
	}
	data, err := f.in.read(cmd, paths, load)
	if err != nil {
		return err
	}
	progress, stop := newProgress(cmd)
	result, document, err := analyse(data, progress)
	stop()
	if err != nil {
		return err
	}
	printNotes(cmd, result.Notes[len(data.Notes):]) // reading has told the others
	return f.out.write(cmd, document)
}
