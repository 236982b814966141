package main

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/report"
)

// outputFlags choose the form of a command's result and where it goes. Set the
// first two fields, call register, then check before the work and write after it.
type outputFlags struct {
	formats []report.Format // those on offer; nil means all
	series  []string        // the names of the CSV series on offer, the default first

	paths   []string
	options report.Options
	targets []target // set by check
}

// target is a file to write, or with no path standard output.
type target struct {
	path   string
	format report.Format
}

// writes reports whether a format is among those that will be written. It must follow check.
func (o *outputFlags) writes(format report.Format) bool {
	return slices.ContainsFunc(o.targets, func(t target) bool { return t.format == format })
}

func (o *outputFlags) registerFormat(cmd *cobra.Command) {
	if o.formats == nil {
		o.formats = report.Formats()
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.options.Format), "format", "",
		"`FORMAT` of the result: "+strings.Join(o.formatNames(), ", ")+" (default: by the extension of -o, else the first)")
	flags.StringArrayVarP(&o.paths, "output", "o", nil, "write the result to `FILE` instead of standard output; may be repeated")
	complete(cmd, "format", o.formatNames())
}

func (o *outputFlags) register(cmd *cobra.Command) {
	o.registerFormat(cmd)
	flags := cmd.Flags()
	if len(o.series) > 1 {
		flags.StringVar(&o.options.Series, "series", "",
			"`NAME` of the table to write as CSV: "+strings.Join(o.series, ", ")+" (default: the first)")
		complete(cmd, "series", o.series)
	}
	if slices.Contains(o.formats, report.FormatGeoJSON) {
		flags.StringVar(&o.options.Geometry, "geometry", "", "give all GeoJSON features one `KIND` of geometry, to make one layer: "+strings.Join(report.Geometries(), " or "))
		complete(cmd, "geometry", report.Geometries())
	}
	if slices.Contains(o.formats, report.FormatHTML) {
		flags.StringVar(&o.options.Title, "title", "", "the `TEXT` that heads the table or the report")
		flags.StringVar(&o.options.Basemap, "basemap", "",
			"`URL` of a MapLibre style, or of tiles with {z}/{x}/{y}, that the HTML report loads as it opens")
	}
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func (o *outputFlags) formatNames() []string {
	names := make([]string, len(o.formats))
	for i, format := range o.formats {
		names[i] = string(format)
	}
	return names
}

// check settles the format and finds, before any long work, what would stop the
// result from being written. The result may not replace one of the input files.
func (o *outputFlags) check(inputs ...string) error {
	o.targets = nil
	paths := o.paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		if path == "-" {
			path = ""
		}
		format, err := o.formatFor(path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(o.targets, func(t target) bool { return sameFile(t.path, path) }) {
			return usagef("-o names %s twice", cmp.Or(path, "standard output"))
		}
		o.targets = append(o.targets, target{path, format})
	}
	if err := o.checkOptions(); err != nil {
		return err
	}
	for _, t := range o.targets {
		if t.path == "" {
			continue
		}
		if isInput(t.path, inputs) {
			return usagef("-o %s would replace an input file", t.path)
		}
		if err := checkWritable(t.path); err != nil {
			return err
		}
	}
	return nil
}

// isInput reports whether path is one of the inputs, or a file in a folder among them. No page is.
func isInput(path string, inputs []string) bool {
	path, _ = filepath.Abs(path)
	if _, err := os.Stat(path); err != nil || report.FormatOf(path) == report.FormatHTML {
		return false
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		within, _ := os.Stat(path)
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && os.SameFile(source, within) {
				return true
			}
		}
	}
	return false
}

// formatFor goes by --format for a single output. Among several, that is for those whose extensions name none.
func (o *outputFlags) formatFor(path string) (report.Format, error) {
	format, choices := o.options.Format, strings.Join(o.formatNames(), ", ")
	switch named := report.FormatOf(path); {
	case named != "" && (format == "" || len(o.paths) > 1):
		format = named
	case format != "":
	case path != "":
		return "", usagef("the extension of %s names no format; add --format with one of: %s", path, choices)
	case o.options.Series != "" && len(o.paths) <= 1:
		format = report.FormatCSV
	default:
		format = report.FormatTable
	}
	if format == report.FormatTable && slices.Contains(o.formats, report.FormatText) {
		format = report.FormatText
	}
	if !slices.Contains(o.formats, format) {
		return "", usagef("this command has no format %q; choose one of: %s", format, choices)
	}
	return format, nil
}

func (o *outputFlags) checkOptions() error {
	switch series := o.options.Series; {
	case series == "":
	case !slices.Contains(o.series, series):
		return usagef("there is no series %q; choose one of: %s", series, strings.Join(o.series, ", "))
	case !o.writes(report.FormatCSV):
		return usagef("--series applies to CSV, not to %s", o.targets[0].format)
	}
	switch geometry := o.options.Geometry; {
	case geometry == "":
	case !slices.Contains(report.Geometries(), geometry):
		return usagef("there is no geometry %q; choose %s", geometry, strings.Join(report.Geometries(), " or "))
	case !o.writes(report.FormatGeoJSON):
		return usagef("--geometry applies to GeoJSON, not to %s", o.targets[0].format)
	}
	if o.options.Basemap != "" && !o.writes(report.FormatHTML) {
		return usagef("--basemap applies to HTML, not to %s", o.targets[0].format)
	}
	return checkBasemap(o.options.Basemap)
}

// checkBasemap accepts a web address, or none.
func checkBasemap(address string) error {
	parsed, err := url.Parse(address)
	if address != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return usagef("--basemap %q is not an http or https URL", address)
	}
	return nil
}

// write writes the document. It must follow check.
func (o *outputFlags) write(cmd *cobra.Command, document report.Document) error {
	o.options.Spell = func(option, value string) string { return "--" + option + " " + value }
	if folder := bundleFolder(cmd); folder != "" {
		o.options.Spell = func(option, value string) string { return keywordFor(option) + "=" + literal(value) }
		if err := document.WriteBundle(cmd.Context(), folder, o.options); err != nil {
			return err
		}
		o.targets = slices.DeleteFunc(o.targets, func(t target) bool { return t.path == "" })
	}
	for _, t := range o.targets {
		options := o.options
		options.Format, options.Indent = t.format, t.path == "" && term.IsTerminal(int(os.Stdout.Fd()))
		write := func(w io.Writer) error { return document.Write(w, options) }
		if t.path == "" {
			if err := write(cmd.OutOrStdout()); err != nil {
				return err
			}
			continue
		}
		if err := writeWhole(cmd.Context(), t.path, 0o666, write); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s\n", t.path)
	}
	return nil
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.PrintErrln("Note:", words.Harmless(note))
	}
}
