//! The instances of a generic entry point: those that the options name, and one for each listed type.

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::front::check::names::Found;
use crate::front::check::{Args, Database, DeclId, Ty, bodies, generics, types};
use crate::front::syntax::ast::Keyword;
use crate::ir::Listed;

/// In the arguments of an instance, this word stands for each listed type in turn.
const PLACEHOLDER: &str = "_";

/// An entry point with all its generic arguments.
pub(super) struct Instance {
    pub name: Name,
    pub args: Args,
    pub listed: Option<Listed>,
}

/// An instance whose arguments are still Slang text.
struct Request {
    name: Name,
    arguments: Vec<String>,
    listed: Option<Listed>,
}

/// The instances of a function, whose generic arguments start with `first`. If `is_optional`, a
/// generic function for which nothing asks has none.
pub(super) fn instances_of(
    db: &mut Database,
    function: DeclId,
    first: &[Ty],
    is_optional: bool,
) -> Vec<Instance> {
    let (span, own) = (db.decls[function].span, db.decls[function].name);
    let mut requests = requests_for(db, function, first);
    let is_requested = !requests.is_empty();
    if !is_requested {
        requests.push(Request { name: own, arguments: Vec::new(), listed: None });
    }
    let mut instances = Vec::new();
    for Request { name, arguments, listed } in requests {
        let mut written = first.to_vec();
        for text in &arguments {
            written.push(bodies::option_argument(db, "-specialize", text));
        }
        match solve(db, function, &written) {
            Ok(args) => instances.push(Instance { name, args, listed }),
            _ if written.contains(&Ty::ERROR) => {}
            Err(_) if is_optional && !is_requested => warn_of_unspecialized(db, function),
            Err(problem) => {
                let subject = db.text(if listed.is_some() { name } else { own });
                let message = format!("cannot specialize `{subject}`: {problem}");
                db.error(Code::GenericArguments, span, message);
            }
        }
    }
    instances
}

fn requests_for(db: &mut Database, function: DeclId, first: &[Ty]) -> Vec<Request> {
    let (options, own) = (&db.session.options, db.name(function));
    // The first arguments of each instance go to the `type_param`s that have none yet.
    let taken = db.index.type_params.len().saturating_sub(options.type_arguments.len());
    let named = options.instances.iter().filter(|instance| instance.entry_point == own);
    let mut patterns = Vec::from_iter(named.map(|instance| {
        (instance.name.clone(), instance.arguments.get(taken..).unwrap_or_default().to_vec())
    }));
    let listed_types = options.listed_types.clone();
    if patterns.is_empty()
        && first.is_empty()
        && !listed_types.is_empty()
        && takes_one_type(db, function)
    {
        patterns.push((own.into(), vec![PLACEHOLDER.into()]));
    }

    let mut requests = Vec::new();
    for (name, arguments) in patterns {
        let generic = db.session.names.intern(&name);
        let is_open = arguments.iter().any(|text| words(text).any(|word| word == PLACEHOLDER));
        if !is_open || listed_types.is_empty() {
            requests.push(Request { name: generic, arguments, listed: None });
            continue;
        }
        for (index, ty) in listed_types.iter().enumerate() {
            requests.push(Request {
                name: db.session.names.intern(&format!("{name}<{ty}>")),
                arguments: arguments.iter().map(|text| fill_in(text, ty)).collect(),
                listed: Some(Listed { generic, index }),
            });
        }
    }
    requests
}

fn takes_one_type(db: &Database, function: DeclId) -> bool {
    matches!(db.decls[function].written_params(), &[param] if db.decls[param].kind.is_type())
}

/// Cuts text into words and single other characters.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
    text.split_inclusive(is_mark).flat_map(move |piece| {
        let (word, mark) = piece.split_at(piece.trim_end_matches(is_mark).len());
        [word, mark]
    })
}

fn fill_in(text: &str, ty: &str) -> String {
    words(text).map(|word| if word == PLACEHOLDER { ty } else { word }).collect()
}

/// All generic arguments of a function, from those that are written.
fn solve(db: &mut Database, function: DeclId, written: &[Ty]) -> Result<Args, String> {
    let (found, mut given) =
        (Found { decl: function, outer: Args::EMPTY, distance: 0 }, Vec::new());
    types::given_arguments(db, found, Some(written), &mut given)?;
    // An array parameter without a length has none here either.
    if given.len() == db.decls[function].written_params().len() {
        given.resize(db.decls[function].params.len(), Ty::UNSIZED);
    }
    generics::infer(db, function, &given, &[])
        .map_err(|problem| generics::explain_unsolved(db, problem))
}

/// An entry point that is marked `public` is there for importers to specialize.
fn warn_of_unspecialized(db: &mut Database, function: DeclId) {
    if db.decls[function].has(Keyword::Public) {
        return;
    }
    let (name, span) = (db.name(function), db.decls[function].span);
    let message =
        format!("the generic entry point `{name}` is left out, since nothing gives its arguments");
    db.warn(Code::UnspecializedEntryPoint, span, message);
}
