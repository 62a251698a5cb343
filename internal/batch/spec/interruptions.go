package spec

import (
	"cmp"

	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	killWords = lazy.Regexp(`^(?:kill(?:ed)?(?: -9| -kill| the job| the process)?(?: mid-?(?:run|way)| halfway)?|sigkill|(?:ジョブを|プロセスを|途中で)*強制終了(?:する)?)[.。]?$`)
	sameAgain = lazy.Regexp(`(?:re-?run|run again|second run|再実行).*(?:(?:same|identical) (?:database|db|rows|result)|(?:同じ|同一の)(?:データベース|db|結果|内容|状態))`)
)

func (p *parser) readInterruptions() {
	for _, r := range p.rows("interruptions", "id", "action", "then", "undo", "level") {
		in := &Interruption{Action: p.need(r, "action", "Action"), Then: p.need(r, "then", "Then")}
		in.Requirement = p.require(r.cells["id"], "IN", r.line, in.Action+" → "+in.Then)
		then := plain(in.Then)
		in.SameAfterward = sameAgain().MatchString(then) && !negated().MatchString(then)
		in.AllOrNothing = storesNothing().MatchString(then)
		least := Automatic
		if !in.SameAfterward && !in.AllOrNothing || p.spec.Job.Database.Engine == NoDatabase {
			least = Judged
		}
		undo, _ := codeSpans(r.cells["undo"])
		switch action, _ := codeSpans(in.Action); {
		case killWords().MatchString(plain(in.Action)):
		case len(action) != 1 || len(undo) != 1 && !isBlank(r.cells["undo"]): // not ours to do, or to leave undone
			least = HandedOff
			if !isBlank(r.cells["undo"]) {
				in.Text += " (" + r.cells["undo"] + ")"
			}
		default:
			in.Command = p.command(r.line, action[0])
		}
		if len(undo) == 1 && least != HandedOff {
			in.Undo = p.command(r.line, undo[0])
		}
		in.Level = max(cmp.Or(p.level(r), Automatic), least)
		p.spec.Interruptions = append(p.spec.Interruptions, in)
	}
}
