package spec

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/testvet/testvet/internal/batch/formula"
)

// vocabulary lists the words that mean the same, folded and separated by spaces. The first word
// of an entry is the one that the code uses.
type vocabulary []string

var sectionWords = vocabulary{
	"job settings jobsettings batchjob ジョブ ジョブ設定 設定 ジョブ定義",
	"inputs input inputfield inputfields inputcolumns 入力 入力項目 入力フィールド 入力項目定義",
	"outputs output outputfield outputfields outputcolumns 出力 出力項目 出力フィールド 出力項目定義",
	"rules rule businessrule businessrules 業務ルール ビジネスルール ルール 業務規則 規則",
	"states state statetransitions transitions statemachine 状態 状態遷移 ステータス遷移",
	"tables table databasetables databaseaccess crud テーブル テーブル操作 テーブル一覧",
	"interruptions interruption failures failurescenarios faulttolerance 中断 割り込み 障害",
}

var settingWords = vocabulary{
	"command cmd run コマンド 実行コマンド",
	"input inputformat inputfile 入力 入力形式 入力ファイル",
	"output outputformat outputfile 出力 出力形式 出力ファイル",
	"rejects reject rejectfile rejectsfile rejectedrecords リジェクト リジェクトファイル エラーファイル エラー出力 除外ファイル",
	"key keys primarykey keyfield keyfields businesskey recordkey キー 主キー",
	"database db データベース",
	"invalid invalidrecord invalidrecords invalidrow invalidrows oninvalidrecord onaninvalidrecord 不正レコード 不正なレコード 無効レコード 無効なレコード",
	"malformed malformedfile malformedfiles malformedinput onmalformedfile onamalformedfile 不正ファイル 不正なファイル 形式不正 形式不正ファイル 破損ファイル",
	"rerun reruns 再実行 リラン",
	"volume maxvolume maxrecords 件数 最大件数 処理件数 データ量 ボリューム",
	"state statecolumn 状態 状態列",
}

var columnWords = vocabulary{
	"name field fieldname column setting item property table tablename 項目 項目名 フィールド フィールド名 名前 設定 設定項目 テーブル テーブル名",
	"value 値 設定値 内容",
	"id no ruleid 番号 ルールid",
	"type datatype 型 データ型 タイプ",
	"bytes byte width bytelength lengthbytes lengthinbytes バイト バイト数 バイト長",
	"required mandatory req 必須",
	"optional nullable allownull 任意 省略可 null可",
	"constraints constraint validation validationrules rules rule range format allowedvalues validvalues values 制約 制約条件 範囲 形式 チェック内容",
	"description notes note comment comments remarks meaning 説明 備考",
	"example examples 例",
	"when condition if event 条件 イベント",
	"then result outcome expected 結果 処理 期待結果",
	"level レベル",
	"from fromstate currentstate 遷移元 遷移前 現在の状態",
	"to tostate nextstate 遷移先 遷移後 次の状態",
	"action actions operations crud 操作 動作 アクション",
	"undo 復旧 取り消し 元に戻す",
}

// constraintWords are columns that hold one kind of constraint.
var constraintWords = vocabulary{
	"length len size maxlength 長さ 桁数 文字数 最大長",
	"minlength 最小長",
	"min minimum 最小 最小値",
	"max maximum 最大 最大値",
	"pattern regex regexp パターン 正規表現",
}

var typeWords = vocabulary{
	"string str text varchar char 文字列 文字 テキスト",
	"enum enumeration choice 列挙 列挙型 区分",
	"integer int bigint smallint long wholenumber 整数",
	"decimal numeric number 小数 数値 固定小数",
	"date 日付",
	"boolean bool 真偽 真偽値",
}

var answerWords = vocabulary{
	"yes y true x ✓ ✔ ✅ ○ 〇 ◯ ● はい",
	"no n false × ✗ ❌ いいえ",
}

var actionWords = vocabulary{
	"create creates insert inserts c 作成 登録 追加",
	"read reads select r 参照 読込 読み取り 読み込み",
	"update updates u 更新",
	"delete deletes remove d 削除",
}

var conditionWords = vocabulary{
	"always all any everyrecord allrecords 常に 常時 すべて 全件",
	"otherwise else default それ以外 その他 上記以外",
}

var rejectionWords = vocabulary{
	"invalid reject rejected leftout leaveout skip skipped invalidrecord recordisinvalid therecordisinvalid " +
		"therecordisleftout therecordisrejected therecordisskipped rejecttherecord " +
		"error recordrejected recordleftout recordisleftout recordisrejected エラー エラーとする 不正レコードとする 除外とする 不正 除外 除外する 無効 不正レコード 不正とする " +
		"レコードを除外 レコードを除外する 不正として除外 不正として除外する スキップ スキップする 無効とする",
}

// meaning returns the usual word for a text, or "".
func (v vocabulary) meaning(text string) string {
	folded := fold(text)
	for _, entry := range v {
		if words := strings.Fields(entry); slices.Contains(words, folded) {
			return words[0]
		}
	}
	return ""
}

// fold drops what does not change a word: case, width, spaces, punctuation and emphasis.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r = formula.Narrow(r); unicode.IsSpace(r) || unicode.IsPunct(r) || r == '`' || r == '\uFE0F' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(text))
}

// plain makes prose ready for matching: narrow, lower case, single spaces and no markup.
func plain(text string) string {
	text = strings.NewReplacer("`", "", "**", "").Replace(strings.Map(formula.Narrow, norm.NFC.String(text)))
	return strings.ToLower(strings.Join(strings.Fields(text), " "))
}

// bare removes the backticks, emphasis or quotes around a name or value.
func bare(text string) string {
	text = strings.TrimSpace(text)
	for _, marks := range [][2]string{{"**", "**"}, {"*", "*"}, {"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}} {
		if inner, ok := strings.CutPrefix(text, marks[0]); ok {
			if inner, ok = strings.CutSuffix(inner, marks[1]); ok && !strings.Contains(inner, marks[1]) {
				text = strings.TrimSpace(inner)
			}
		}
	}
	return text
}

// isBlank reports whether a cell says nothing.
func isBlank(text string) bool {
	return strings.Trim(text, "-—–ー－ ") == "" || slices.Contains([]string{"n/a", "none", "(none)", "なし"}, plain(text))
}

// codeSpans returns the texts in backticks, and what stands around them.
func codeSpans(text string) (spans []string, rest string) {
	parts := strings.Split(strings.ReplaceAll(text, "``", "`"), "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 {
			spans = append(spans, strings.TrimSpace(part))
		} else {
			rest += part + " "
		}
	}
	return spans, strings.TrimSpace(rest)
}

// split cuts a list at its separators, but not inside backticks, quotes or brackets.
func split(text, separators string) []string {
	var parts []string
	var quote rune
	start, depth := 0, 0
	add := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			parts = append(parts, part)
		}
	}
	for i, r := range text {
		switch narrow := formula.Narrow(r); {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '`' || r == '"':
			quote = r
		case strings.ContainsRune("([{「", narrow):
			depth++
		case strings.ContainsRune(")]}」", narrow):
			depth--
		case depth <= 0 && strings.ContainsRune(separators, narrow):
			add(i)
			start = i + len(string(r))
		}
	}
	add(len(text))
	return parts
}

const commas = ",;、"

// nearest returns the name that text is a likely misspelling of, or "".
func nearest(text string, names []string) string {
	typed := []rune(fold(text))
	for _, name := range names {
		known := []rune(fold(name))
		if allowed := min(len(known)/4, 2); len(typed) <= len(known)+allowed && editDistance(typed, known) <= allowed {
			return name
		}
	}
	return ""
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
