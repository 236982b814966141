package brief

import (
	"io"
	"regexp"
	"strings"

	"github.com/throng/throng/internal/base/words"
)

// WriteText writes for a terminal or a mail.
func (b Brief) WriteText(w io.Writer) error {
	return b.writeLines(w, func(page Page) []string {
		lines := []string{page.Title}
		for _, section := range page.Sections {
			bullet := ""
			if !page.Quiet {
				lines = append(lines, "", strings.ToUpper(section.Heading))
			}
			if len(section.Lines) > 1 && !page.Quiet {
				bullet = "- "
			}
			for _, line := range section.Lines {
				lines = append(lines, bullet+line.String())
			}
		}
		return lines
	})
}

// WriteMarkdown writes CommonMark.
func (b Brief) WriteMarkdown(w io.Writer) error {
	return b.writeLines(w, func(page Page) []string {
		lines := []string{"# " + plain(page.Title)}
		for _, section := range page.Sections {
			if !page.Quiet {
				lines = append(lines, "", "## "+section.Heading, "")
			}
			for _, line := range section.Lines {
				if line.Lead == "" {
					lines = append(lines, "- "+plain(line.Text))
				} else {
					lines = append(lines, "- **"+plain(line.Lead)+":** "+plain(line.Text))
				}
			}
		}
		return lines
	})
}

func (b Brief) writeLines(w io.Writer, linesOf func(Page) []string) error {
	var text strings.Builder
	for _, page := range b.Pages {
		text.WriteString("\n")
		for _, line := range linesOf(page) {
			text.WriteString(words.Harmless(line) + "\n")
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

// markup is what Markdown could take for more than text: anywhere, at the start of a line, or as an address to link to.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~$@]|^[-+=]|:/|www\\.|^\\d+[.)]\\B")

func plain(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		last := len(found) - 1
		return found[:last] + `\` + found[last:]
	})
}
