//! Splits the parameters and the result of an entry point into scalars and vectors, and gives
//! each a location or a system value.

use super::system_value::{self, Direction, Meaning, look_up, stage_name};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::{Part, Varying};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name, Scalar};
use crate::ir::{
    BuiltIn, Decorations, Interpolation, MatrixOrder, Module, Port, Requirement, Sampling,
    Semantic, Stage, Term, Ty, split_semantic,
};

/// A scalar or a vector of the interface.
pub(super) struct Piece {
    /// The index of the parameter; the result comes after the last.
    pub root: usize,
    /// The fields, elements and rows that lead to it.
    pub route: Vec<u32>,
    /// The route ends at a matrix, and the piece is this column of it.
    pub column: Option<u32>,
    pub ty: Ty,
    pub span: Span,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// With the index of its semantic.
    BuiltIn(BuiltIn, u32),
    Unreadable(Name),
    Varying {
        varying: Box<Varying>,
        /// Unused locations after it.
        gap: u32,
    },
}

/// What a declaration passes on to its parts.
#[derive(Clone, Copy)]
struct Context<'a> {
    name: Name,
    span: Span,
    decorations: &'a Decorations,
    semantic: Option<Semantic>,
    /// Where the declaration that has the semantic starts, among the pieces.
    semantic_start: usize,
    /// An explicit location, and the first piece that counts from it.
    location: Option<(u32, usize)>,
    blend_source: Option<u32>,
    interpolation: Option<Interpolation>,
    sampling: Option<Sampling>,
}

impl<'a> Context<'a> {
    fn new(outer: Option<Self>, name: Name, span: Span, own: &'a Decorations, next: usize) -> Self {
        let inherited = if own.semantic.is_none() { outer } else { None };
        Self {
            name,
            span,
            decorations: own,
            semantic: inherited.map_or(own.semantic, |outer| outer.semantic),
            semantic_start: inherited.map_or(next, |outer| outer.semantic_start),
            location: own
                .location
                .map(|location| (location, next))
                .or(outer.and_then(|outer| outer.location)),
            blend_source: own.blend_source.or(outer.and_then(|outer| outer.blend_source)),
            interpolation: match outer.and_then(|outer| outer.interpolation) {
                fixed @ Some(Interpolation::PerPrimitive) => fixed,
                inherited => own.interpolation.or(inherited),
            },
            sampling: own.sampling.or(outer.and_then(|outer| outer.sampling)),
        }
    }
}

pub(super) struct Flattener<'a> {
    session: &'a mut Session,
    pub module: &'a mut Module,
    stage: Stage,
    direction: Direction,
    /// Whether what is added now can have no location.
    pub has_only_system_values: bool,
    /// The structs that the module's mesh shaders give for each primitive.
    pub primitives: &'a [Ty],
    pieces: Vec<Piece>,
    root: usize,
    struct_name: Option<String>,
    route: Vec<u32>,
    path: Vec<String>,
}

impl<'a> Flattener<'a> {
    pub fn new(
        session: &'a mut Session,
        module: &'a mut Module,
        stage: Stage,
        direction: Direction,
    ) -> Self {
        let (pieces, route, path) = Default::default();
        Self {
            session,
            module,
            stage,
            direction,
            has_only_system_values: false,
            primitives: &[],
            pieces,
            root: 0,
            struct_name: None,
            route,
            path,
        }
    }

    pub fn add(&mut self, root: usize, name: Name, span: Span, ty: Ty, decorations: &Decorations) {
        self.root = root;
        self.struct_name = match self.module.terms[ty] {
            Term::Struct(..) => Some(self.module.display(&self.session.names, ty)),
            _ => None,
        };
        self.declaration(ty, Context::new(None, name, span, decorations, self.pieces.len()));
    }

    fn declaration(&mut self, ty: Ty, context: Context) {
        let first = self.pieces.len();
        self.path.push(self.session.names[context.name].to_owned());
        self.walk(ty, context);
        self.path.pop();
        if !matches!(self.module.terms[ty], Term::Array(..) | Term::Matrix(..)) {
            return;
        }
        let count = (self.pieces.len() - first) as u32;
        for (piece, index) in self.pieces[first..].iter_mut().zip(0..) {
            if let Kind::Varying { varying, .. } = &mut piece.kind {
                varying.part = Some(Part { index, count });
            }
        }
    }

    fn walk(&mut self, ty: Ty, mut context: Context) {
        if self.primitives.contains(&ty) {
            context.interpolation = Some(Interpolation::PerPrimitive);
        }
        match self.module.terms[ty] {
            Term::Void => {}
            Term::Scalar(_) | Term::Vector(..) => self.piece(ty, None, context),
            Term::Struct(id, _) => {
                for (field, index) in self.module.structs[id].fields.clone().iter().zip(0..) {
                    let is_library = self.session.sources.is_library(field.span);
                    let span = if is_library { context.span } else { field.span };
                    let next = self.pieces.len();
                    self.route.push(index);
                    let inner =
                        Context::new(Some(context), field.name, span, &field.decorations, next);
                    self.declaration(field.ty, inner);
                    self.route.pop();
                }
            }
            Term::Array(element, len)
                if len <= limits::LOCATIONS && self.pieces.len() <= limits::LOCATIONS as usize =>
            {
                self.elements(element, len, context);
            }
            Term::Matrix(scalar, rows, columns) => self.matrix(scalar, rows, columns, context),
            _ => self.refuse_type(ty, context),
        }
    }

    fn elements(&mut self, element: Ty, len: u32, context: Context) {
        for index in 0..len {
            self.route.push(index);
            self.walk(element, context);
            self.route.pop();
        }
    }

    fn matrix(&mut self, scalar: Scalar, rows: u32, columns: u32, context: Context) {
        let order = context.decorations.matrix_order.unwrap_or(self.session.options.matrix_order);
        let is_attribute = self.stage == Stage::Vertex && self.direction == Direction::In;
        if is_attribute && order == MatrixOrder::ColumnMajor {
            let column = self.module.terms.vector(scalar, rows);
            for index in 0..columns {
                self.piece(column, Some(index), context);
            }
            return;
        }
        let row = self.module.terms.vector(scalar, columns);
        self.elements(row, rows, context);
        // Slangc counts a location for each column, though it fills one for each row.
        if let Some(Piece { kind: Kind::Varying { gap, .. }, .. }) = self.pieces.last_mut() {
            *gap = columns.saturating_sub(rows);
        }
    }

    fn refuse_type(&mut self, ty: Ty, context: Context) {
        let ty = self.module.display(&self.session.names, ty);
        let message = format!("a `{ty}` cannot be an input or an output of a stage");
        self.session.report(Code::InvalidVarying, context.span, message);
    }

    fn piece(&mut self, ty: Ty, column: Option<u32>, context: Context) {
        let kind = match context.semantic {
            Some(semantic) if semantic.is_reserved(&self.session.names) => {
                self.system_value(ty, semantic, context)
            }
            _ => self.varying(ty, None, context),
        };
        if let Some(kind) = kind {
            let (root, route) = (self.root, self.route.clone());
            self.pieces.push(Piece { root, route, column, ty, span: context.span, kind });
        }
    }

    fn system_value(&mut self, ty: Ty, semantic: Semantic, context: Context) -> Option<Kind> {
        let (text, span) = (&*self.session.names.shared(semantic.text), semantic.span);
        let (name, index) = split_semantic(text);
        let Some(value) = semantic.system_value else {
            let message = format!("there is no system value `{name}`");
            let report = self.session.report(Code::InvalidSystemValue, span, message);
            report.did_you_mean(text, system_value::nearest_semantic(text));
            return None;
        };
        let (code, message) = match look_up(
            value,
            self.stage,
            self.direction,
            self.session.options.is_for_vulkan(),
        ) {
            Ok(Meaning::RenderTarget) => {
                let offset = (self.pieces.len() - context.semantic_start) as u32;
                return self.varying(ty, Some(index.saturating_add(offset)), context);
            }
            Ok(Meaning::Varying) => return self.varying(ty, None, context),
            Ok(Meaning::BuiltIn(mut built_in)) => {
                if let BuiltIn::Barycentrics { perspective } = &mut built_in {
                    *perspective = context.interpolation != Some(Interpolation::Linear);
                }
                if system_value::accepts(built_in, &mut self.module.terms, ty) {
                    return Some(Kind::BuiltIn(built_in, index));
                }
                let wanted = system_value::type_of(built_in, &mut self.module.terms);
                let [wanted, found] =
                    [wanted, ty].map(|ty| self.module.display(&self.session.names, ty));
                (Code::InvalidSystemValue, format!("`{name}` is a `{wanted}`, not a `{found}`"))
            }
            Ok(Meaning::Unreadable) => {
                let message = format!(
                    "a {} shader cannot read `{name}`{}",
                    stage_name(self.stage),
                    if self.session.options.is_for_vulkan() { "" } else { " in wgpu" }
                );
                return Some(Kind::Unreadable(self.session.names.intern(&message)));
            }
            Ok(Meaning::Dropped) => {
                (Code::DroppedOutput, format!("wgpu has no use for `{name}`, so it is dropped"))
            }
            Ok(Meaning::Requires(capability)) => {
                let subject = self.session.names.intern(name);
                self.module.requirements.push(Requirement { capability, subject, span });
                return None;
            }
            Err(message) => (Code::InvalidSystemValue, message),
        };
        self.session.report(code, span, message);
        None
    }

    fn varying(&mut self, ty: Ty, target: Option<u32>, context: Context) -> Option<Kind> {
        let scalar = self.module.terms.scalar_of(ty)?;
        let is_interpolated = matches!(
            (self.stage, self.direction),
            (Stage::Vertex | Stage::Mesh | Stage::Domain | Stage::Geometry, Direction::Out)
                | (Stage::Fragment, Direction::In)
        );
        if self.stage.has_workgroups() && !is_interpolated {
            let stage = stage_name(self.stage);
            let message = match self.direction {
                Direction::In => {
                    format!("an input of a {stage} shader is a system value or `uniform`")
                }
                Direction::Out => format!("a {stage} shader has no outputs; write to a buffer"),
            };
            self.session.report(Code::InvalidVarying, context.span, message);
            return None;
        }
        if self.has_only_system_values {
            let message =
                format!("in a {} shader, this must be a system value", stage_name(self.stage));
            self.session.report(Code::InvalidVarying, context.span, message);
            return None;
        }
        let is_wide = scalar.size() > 4;
        if is_wide && !self.session.options.is_for_vulkan() {
            self.refuse_type(ty, context);
            return None;
        }
        let explicit = context.location.map(|(location, start)| {
            location.saturating_add(self.pieces[start..].iter().map(Piece::width).sum())
        });
        let interpolation = match context.interpolation {
            _ if !is_interpolated => Interpolation::Perspective,
            Some(Interpolation::PerPrimitive) if self.stage == Stage::Vertex => {
                let message = "only a mesh shader gives values for each primitive";
                self.session.report(Code::InvalidVarying, context.span, message);
                return None;
            }
            Some(Interpolation::PerPrimitive) => Interpolation::PerPrimitive,
            _ if !scalar.is_float() || is_wide => Interpolation::Flat,
            declared => declared.unwrap_or(Interpolation::Perspective),
        };
        let sampling = match interpolation {
            Interpolation::Perspective | Interpolation::Linear if is_interpolated => {
                context.sampling.unwrap_or(Sampling::Center)
            }
            _ => Sampling::Center,
        };
        let notes = &context.decorations.notes;
        let varying = Box::new(Varying {
            declaration: crate::interface::declare::declare(
                self.session,
                self.module,
                context.name,
                context.span,
                notes,
            ),
            path: self.path.clone(),
            struct_name: self.struct_name.clone(),
            struct_scopes: Vec::new(),
            default: None,
            part: None,
            location: explicit.or(target).unwrap_or(0),
            has_explicit_location: explicit.or(target).is_some(),
            blend_source: context.blend_source,
            scalar: if is_wide { scalar } else { scalar.channel() },
            is_per_patch: false,
            components: self.module.terms.element_count(ty).unwrap_or(1),
            semantic: context.semantic.map(|semantic| self.session.names[semantic.text].to_owned()),
            interpolation,
            sampling,
        });
        // A location has 16 bytes.
        let gap = u32::from(is_wide && varying.components > 2);
        Some(Kind::Varying { varying, gap })
    }

    /// Numbers the varyings that have no location, and reports any place that is taken twice.
    pub fn finish(mut self) -> Vec<Piece> {
        let mut pieces = std::mem::take(&mut self.pieces);
        let mut taken = [false; limits::LOCATIONS as usize];
        for piece in &pieces {
            if let Kind::Varying { varying, .. } = &piece.kind
                && varying.has_explicit_location
            {
                let range = taken.iter_mut().skip(varying.location as usize);
                for is_taken in range.take(piece.width() as usize) {
                    *is_taken = true;
                }
            }
        }
        let is_automatic = |piece: &Piece| matches!(&piece.kind, Kind::Varying { varying, .. } if !varying.has_explicit_location);
        for group in pieces.chunk_by_mut(|a, b| a.root == b.root) {
            let len =
                group.iter().filter(|piece| is_automatic(piece)).map(Piece::width).sum::<u32>()
                    as usize;
            let mut free = taken.windows(len.max(1));
            let mut next =
                free.position(|window| !window.contains(&true)).unwrap_or(taken.len()) as u32;
            for is_taken in taken.iter_mut().skip(next as usize).take(len) {
                *is_taken = true;
            }
            for piece in group {
                if let Kind::Varying { varying, gap } = &mut piece.kind
                    && !varying.has_explicit_location
                {
                    varying.location = next;
                    next += 1 + *gap;
                }
            }
        }
        self.check_blending(&mut pieces);
        self.check_unique(&pieces);
        pieces
    }

    fn check_blending(&mut self, pieces: &mut [Piece]) {
        let mut varyings: Vec<_> = (pieces.iter_mut())
            .filter_map(|piece| match &mut piece.kind {
                Kind::Varying { varying, .. } => Some((varying, piece.span)),
                _ => None,
            })
            .collect();
        let second = varyings
            .iter()
            .find(|(varying, _)| varying.blend_source.is_some_and(|source| source > 0));
        let Some(&(_, span)) = second else {
            for (varying, _) in &mut varyings {
                varying.blend_source = None;
            }
            return;
        };
        if let ([(a, _), (b, _)], Stage::Fragment, Direction::Out) =
            (&mut varyings[..], self.stage, self.direction)
            && (a.location, b.location, a.scalar, a.components) == (0, 0, b.scalar, b.components)
            && (*a.blend_source.get_or_insert(0)).saturating_add(*b.blend_source.get_or_insert(0))
                == 1
        {
            return;
        }
        let message = "dual-source blending takes two fragment outputs of one type at location 0, \
                       with indices 0 and 1, and no others";
        self.session.report(Code::InvalidVarying, span, message);
    }

    fn check_unique(&mut self, pieces: &[Piece]) {
        let (mut locations, mut built_ins) = (Map::default(), Map::default());
        for piece in pieces {
            let (code, message, other) = match &piece.kind {
                Kind::Varying { varying, .. } if varying.location >= limits::LOCATIONS => {
                    let message = format!("a stage has fewer than {} locations", limits::LOCATIONS);
                    self.session.report(Code::InvalidVarying, piece.span, message);
                    return;
                }
                Kind::Varying { varying, .. } => {
                    let key = (varying.location, varying.blend_source);
                    let Some(other) = locations.insert(key, piece.span) else { continue };
                    (Code::InvalidVarying, format!("location {} is used twice", key.0), other)
                }
                // Several parameters may read one system value.
                Kind::BuiltIn(..) if self.direction == Direction::In => continue,
                &Kind::BuiltIn(built_in, index) => {
                    let index = if built_in.is_list() { index } else { 0 };
                    let Some(other) = built_ins.insert((built_in, index), piece.span) else {
                        continue;
                    };
                    if built_in.is_list() && other == piece.span {
                        continue;
                    }
                    (
                        Code::InvalidSystemValue,
                        format!("`{}` is used twice", system_value::variable_name(built_in)),
                        other,
                    )
                }
                Kind::Unreadable(_) => continue,
            };
            self.session.report(code, piece.span, message).related(other, "the first use");
        }
    }
}

impl Piece {
    /// How many locations it takes.
    fn width(&self) -> u32 {
        match self.kind {
            Kind::Varying { gap, .. } => 1 + gap,
            _ => 0,
        }
    }
}

pub(super) fn port_of(varying: &Varying) -> Port {
    Port::Location {
        location: varying.location,
        blend_source: varying.blend_source,
        interpolation: varying.interpolation,
        sampling: varying.sampling,
        is_per_vertex: false,
        is_per_patch: varying.is_per_patch,
    }
}
