package coverage

import (
	"cmp"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

func parseXML(text string, project *reportfile.Project) (*Profile, error) {
	document, err := reportfile.ParseXML(text)
	switch root := document.Child("coverage"); {
	case root != nil && err != nil:
		return nil, err
	case root.Child("project") != nil:
		return readClover(root.Child("project")), nil
	case root.Child("packages") != nil:
		return readCobertura(root, project), nil
	}
	return nil, ErrUnknownFormat
}

func readClover(project *reportfile.Element) *Profile {
	profile := newProfile()
	for _, element := range project.All("file") {
		file := profile.file(cmp.Or(element.Attr("path"), element.Attr("name")))
		lines, metrics := element.All("line"), element.Child("metrics")
		var oneLiners []*reportfile.Element
		for i, line := range lines {
			number, hit := line.Int("num"), isHit(line.Attr("count"))
			if line.Attr("type") != "method" {
				file.lines.add(number, hit || line.Int("truecount") > 0)
				continue
			}
			file.functions.add(Function{cmp.Or(line.Attr("name"), line.Attr("signature")), number}, hit)
			if i+1 == len(lines) || lines[i+1].Attr("type") == "method" {
				oneLiners = append(oneLiners, line)
			}
		}
		// PHPUnit lists a line that holds a whole method only as a method.
		for _, line := range oneLiners {
			if len(file.lines) < metrics.Int("statements") {
				file.lines.add(line.Int("num"), isHit(line.Attr("count")))
			}
		}
		// Lines do not list every branch, and Istanbul lists no function.
		file.summary.Branches = newRatio(metrics.Int("coveredconditionals"), metrics.Int("conditionals"))
		file.summary.Functions = newRatio(metrics.Int("coveredmethods"), metrics.Int("methods"))
	}
	return profile
}

// maxBranchesOnLine bounds what a number in a report can make us allocate.
const maxBranchesOnLine = 256

func readCobertura(root *reportfile.Element, project *reportfile.Project) *Profile {
	profile, sources := newProfile(), root.Child("sources").All("source")
	for _, class := range root.Child("packages").All("class") {
		file := profile.file(coberturaPath(class.Attr("filename"), sources, project))
		for _, line := range class.Child("lines").All("line") {
			number := line.Int("number")
			file.lines.add(number, isHit(line.Attr("hits")))
			_, counts, _ := strings.Cut(line.Attr("condition-coverage"), "(") // 50% (1/2)
			covered, total, _ := strings.Cut(strings.TrimSuffix(counts, ")"), "/")
			for nth := range min(atoi(total), maxBranchesOnLine) {
				file.branches.add(item{number, nth + 1}, nth < atoi(covered))
			}
		}
		for _, method := range class.All("method") {
			lines := method.All("line")
			for _, line := range lines {
				file.functions.add(Function{method.Attr("name"), lines[0].Int("number")}, isHit(line.Attr("hits")))
			}
		}
	}
	return profile
}

// coberturaPath joins a file name to the source folder that holds it.
func coberturaPath(name string, sources []*reportfile.Element, project *reportfile.Project) string {
	if len(sources) == 0 || path.IsAbs(name) || strings.Contains(name, ":") {
		return name
	}
	if len(sources) > 1 {
		if found, exists := project.Find(name); exists {
			return project.OSPath(found)
		}
	}
	return path.Join(strings.TrimSpace(sources[0].Text()), name)
}
