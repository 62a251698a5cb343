// GDScript as Godot 3 and 4 read it. Run generate.sh after a change.
//
// The grammar accepts more than Godot does: class members and statements may stand in any block,
// and match patterns in any array. Godot reports those mistakes; we need the tree.

// From loosest to tightest, as in the operator table of the language reference.
const PREC = Object.fromEntries(
  ['cast', 'ternary', 'or', 'and', 'not', 'in', 'compare', 'bitOr', 'bitXor', 'bitAnd', 'shift', 'sum', 'product',
    'sign', 'bitNot', 'power', 'is', 'await', 'postfix'].map((name, i) => [name, i + 1]),
);

const NAME = /[A-Za-z_\u00a1-\u{10ffff}][A-Za-z0-9_\u00a1-\u{10ffff}]*/u;
const NODE_NAME = /[A-Za-z0-9_\u00a1-\u{10ffff}]+/u;
const DIGITS = /[0-9][0-9_]*/;
const EXPONENT = /[eE][+-]?[0-9_]+/;
const QUOTED = choice(
  /"""("?"?([^"\\]|\\[\s\S]))*"""/,
  /'''('?'?([^'\\]|\\[\s\S]))*'''/,
  /"([^"\\]|\\[\s\S])*"/,
  /'([^'\\]|\\[\s\S])*'/,
);

const oneOf = rules => (rules.length === 1 ? rules[0] : choice(...rules));
const separated = (item, separator) => seq(item, repeat(seq(separator, item)));
const bracketed = (open, item, close) => seq(open, optional(seq(separated(item, ','), optional(','))), close);

export default grammar({
  name: 'gdscript',

  word: $ => $.identifier,

  // In the order of the scanner's enum, which explains them.
  externals: $ => [$._next_line, $._next_branch, $._indent, $._dedent, $._line_end, ',', $._error_recovery],

  // A line break is blank space wherever the scanner has no token to make of it, as in brackets.
  extras: $ => [/[\s\u00a0]/u, $.comment, $.line_continuation],

  rules: {
    source: $ => optional($._lines),

    _lines: $ => separated($._line, $._next_line),

    _line: $ => choice(repeat1(';'), seq(separated($._annotated, repeat1(';')), repeat(';'))),

    _annotated: $ => choice(repeat1($.annotation), seq(repeat($.annotation), $._statement)),

    _block: $ => seq(':', field('body', $.body)),

    body: $ => choice(seq($._indent, $._lines, $._dedent), seq(optional($._line), $._line_end)),

    _statement: $ => choice(
      $.extends_statement,
      $.class_name_statement,
      $.class_definition,
      $.function_definition,
      $.variable_statement,
      $.const_statement,
      $.enum_definition,
      $.signal_statement,
      $.if_statement,
      $.for_statement,
      $.while_statement,
      $.match_statement,
      $.return_statement,
      $.break_statement,
      $.continue_statement,
      $.pass_statement,
      $.assignment,
      $.expression_statement,
    ),

    // Declarations

    annotation: $ => prec.right(seq('@', field('name', $.identifier), optional(field('arguments', $.arguments)))),

    // Godot 3's onready, export(int) and remote are ordinary names in Godot 4, so they are no keywords.
    // The first is read as an expression until the word after it shows that it is none.
    _modifiers: $ => seq(alias($._first_modifier, $.modifier), repeat($.modifier)),

    _first_modifier: $ => choice('static', $.identifier, $.call),

    modifier: $ => choice('static', seq($.identifier, optional($.arguments))),

    extends_statement: $ => seq($._extends, optional($._class_name)),

    class_name_statement: $ => seq($._class_name, optional($._extends)),

    _extends: $ => seq('extends', field('base', choice($.type, $.script_type))),

    _class_name: $ => seq('class_name', field('name', $.identifier), optional(seq(',', field('icon', $.string)))),

    script_type: $ => seq($.string, repeat(seq('.', $.identifier))),

    class_definition: $ => seq('class', field('name', $.identifier), optional($._extends), $._block),

    // The body is absent from an abstract function.
    function_definition: $ => prec(1, seq(
      optional($._modifiers), 'func', field('name', $.identifier), $._signature, optional($._block),
    )),

    _signature: $ => seq(
      field('parameters', $.parameters),
      optional(seq('.', field('base_arguments', $.arguments))), // Godot 3: func _init(a).(a)
      optional(seq('->', field('return_type', $.type))),
    ),

    parameters: $ => bracketed('(', $.parameter, ')'),

    parameter: $ => seq(optional(choice('...', 'var')), $._declarator),

    _declarator: $ => prec.right(seq(field('name', $.identifier), optional($._type_hint), optional($._initializer))),

    _type_hint: $ => seq(':', field('type', $.type)),

    _initializer: $ => seq(optional(':'), '=', field('value', $._expression)),

    variable_statement: $ => seq(
      optional($._modifiers), 'var', field('name', $.identifier), optional($._type_hint), optional($._initializer),
      optional(choice($.setget, seq(':', $.accessors))),
    ),

    setget: $ => seq('setget', optional(field('set', $.identifier)), optional(seq(',', optional(field('get', $.identifier))))),

    accessors: $ => choice(
      separated($.accessor, ','),
      seq($._indent, separated($.accessor, choice($._next_line, seq(',', optional($._next_line)))), optional(','), $._dedent),
    ),

    accessor: $ => seq(
      choice('get', 'set'),
      choice(seq('=', field('function', $.identifier)), seq(optional(field('parameters', $.parameters)), $._block)),
    ),

    const_statement: $ => seq('const', field('name', $.identifier), optional($._type_hint), $._initializer),

    // Godot 3 does without the commas.
    enum_definition: $ => seq('enum', optional(field('name', $.identifier)), '{', repeat(seq($.enumerator, optional(','))), '}'),

    enumerator: $ => seq(field('name', $.identifier), optional(seq('=', field('value', $._expression)))),

    signal_statement: $ => seq('signal', field('name', $.identifier), optional(field('parameters', $.parameters))),

    type: $ => prec.right(seq($.identifier, repeat(seq('.', $.identifier)), optional(seq('[', separated($.type, ','), ']')))),

    // Statements

    if_statement: $ => prec.right(seq(
      'if', field('condition', $._expression), $._block,
      repeat(seq($._next_branch, choice($.elif_clause, $.else_clause))),
    )),

    elif_clause: $ => seq('elif', field('condition', $._expression), $._block),

    else_clause: $ => seq('else', $._block),

    for_statement: $ => seq(
      'for', optional('var'), field('name', $.identifier), optional($._type_hint), 'in', field('value', $._expression), $._block,
    ),

    while_statement: $ => seq('while', field('condition', $._expression), $._block),

    match_statement: $ => seq(
      'match', field('value', $._expression), ':',
      $._indent, separated(choice($.match_branch, $.annotation, $.pass_statement), $._next_line), $._dedent,
    ),

    match_branch: $ => seq(
      separated(field('pattern', $._element), ','), optional(seq('when', field('guard', $._expression))), $._block,
    ),

    return_statement: $ => seq('return', optional($._expression)),

    break_statement: _ => 'break',

    continue_statement: _ => 'continue',

    pass_statement: _ => 'pass',

    assignment: $ => seq(
      field('left', $._expression),
      field('operator', choice('=', '+=', '-=', '*=', '/=', '%=', '**=', '&=', '|=', '^=', '<<=', '>>=')),
      field('right', $._expression),
    ),

    expression_statement: $ => $._expression,

    // Expressions. Godot 3's yield, and assert and preload, are calls; self and super are identifiers.

    _expression: $ => choice(
      $._primary, $.lambda, $.await_expression, $.unary_expression, $.binary_expression, $.type_test, $.cast,
      $.conditional_expression,
    ),

    _primary: $ => choice(
      $.identifier, $.number, $.string, $.node_path, $.true, $.false, $.null, $.array, $.dictionary,
      $.parenthesized_expression, $.attribute, $.subscript, $.call,
    ),

    lambda: $ => seq('func', optional(field('name', $.identifier)), $._signature, $._block),

    await_expression: $ => prec(PREC.await, seq('await', $._expression)),

    unary_expression: $ => choice(
      ...[[PREC.not, ['not', '!']], [PREC.sign, ['-', '+']], [PREC.bitNot, ['~']]].map(([level, operators]) =>
        prec(level, seq(field('operator', oneOf(operators)), field('operand', $._expression)))),
    ),

    binary_expression: $ => choice(
      ...[
        [PREC.or, ['or', '||']],
        [PREC.and, ['and', '&&']],
        [PREC.in, ['in', seq('not', 'in')]],
        [PREC.compare, ['==', '!=', '<', '<=', '>', '>=']],
        [PREC.bitOr, ['|']],
        [PREC.bitXor, ['^']],
        [PREC.bitAnd, ['&']],
        [PREC.shift, ['<<', '>>']],
        [PREC.sum, ['+', '-']],
        [PREC.product, ['*', '/', '%']],
        [PREC.power, ['**']],
      ].map(([level, operators]) => prec.left(level, seq(
        field('left', $._expression), field('operator', oneOf(operators)), field('right', $._expression),
      ))),
    ),

    type_test: $ => prec.left(PREC.is, seq(field('value', $._expression), 'is', optional('not'), field('type', $._tested_type))),

    // Godot 3 tests against any expression that gives a script.
    _tested_type: $ => choice($.type, alias($._loaded_type, $.call)),

    _loaded_type: $ => prec(1, seq(field('function', $.identifier), field('arguments', $.arguments))),

    cast: $ => prec.left(PREC.cast, seq(field('value', $._expression), 'as', field('type', $.type))),

    conditional_expression: $ => prec.right(PREC.ternary, seq(
      field('consequence', $._expression), 'if', field('condition', $._expression), 'else', field('alternative', $._expression),
    )),

    parenthesized_expression: $ => seq('(', $._expression, ')'),

    // Without an object, it is Godot 3's way to call the base class.
    attribute: $ => prec(PREC.postfix, seq(optional(field('object', $._primary)), '.', field('name', $.identifier))),

    subscript: $ => prec(PREC.postfix, seq(field('object', $._primary), '[', separated(field('index', $._expression), ','), ']')),

    call: $ => prec(PREC.postfix, seq(field('function', $._primary), field('arguments', $.arguments))),

    arguments: $ => bracketed('(', $._expression, ')'),

    array: $ => bracketed('[', $._element, ']'),

    dictionary: $ => bracketed('{', choice($.pair, $._element), '}'),

    pair: $ => seq(field('key', $._expression), choice(':', '='), field('value', $._element)),

    _element: $ => choice($._expression, $.pattern_binding, $.pattern_rest),

    pattern_binding: $ => seq('var', field('name', $.identifier)),

    pattern_rest: _ => '..',

    // Tokens

    identifier: _ => NAME,

    number: _ => token(choice(
      /0[xX][0-9a-fA-F_]+/,
      /0[bB][01_]+/,
      seq(DIGITS, optional(/\.[0-9_]*/), optional(EXPONENT)),
      seq('.', DIGITS, optional(EXPONENT)),
    )),

    // The prefixes: raw, StringName, NodePath, and Godot 3's NodePath.
    string: _ => token(seq(optional(choice('r', '&', '^', '@')), QUOTED)),

    node_path: _ => token(seq(
      /(\$[ \t]*\/?%?|%)[ \t]*/, choice(NODE_NAME, QUOTED), repeat(seq(/\/%?|%/, choice(NAME, QUOTED))),
    )),

    true: _ => 'true',

    false: _ => 'false',

    null: _ => 'null',

    comment: _ => /#[^\r\n]*/,

    // The line goes on after any lines that hold only a comment.
    line_continuation: _ => /\\[ \t]*(\r\n?|\n)([ \t]*#[^\r\n]*(\r\n?|\n))*/,
  },
});
