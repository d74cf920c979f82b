//! The attributes of an entry point that say how its stage runs.

use super::Lowerer;
use crate::base::diagnostic::Code;
use crate::front::check::DeclId;
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{Domain, Partitioning, Stage, StageModes, Tessellated};

impl Lowerer<'_, '_> {
    pub(super) fn stage_modes(&mut self, function: DeclId, stage: Stage) -> StageModes {
        let has = |kind| self.checked.decls().has_attribute(function, kind);
        let mut modes = StageModes {
            has_linear_quads: has(AttributeKind::DerivativeGroupLinear),
            has_quad_derivatives: has(AttributeKind::QuadDerivatives),
            has_full_quads: has(AttributeKind::RequireFullQuads),
            ..StageModes::default()
        };
        if stage == Stage::Geometry {
            modes.max_vertices = self.count(function, AttributeKind::MaxVertexCount);
            modes.instances = self.count(function, AttributeKind::Instance);
        }
        if let Stage::Hull | Stage::Domain = stage {
            modes.control_points = self.count(function, AttributeKind::OutputControlPoints);
            let domains = Vec::from_iter(Domain::ALL.iter().map(|&domain| (domain.name(), domain)));
            modes.domain = self.word(function, AttributeKind::Domain, &domains);
            modes.partitioning =
                self.word(function, AttributeKind::Partitioning, Partitioning::WORDS);
            modes.tessellated =
                self.word(function, AttributeKind::OutputTopology, Tessellated::WORDS);
        }
        modes
    }

    fn count(&mut self, function: DeclId, kind: AttributeKind) -> Option<u32> {
        let attribute = self.checked.decls().attribute(function, kind)?.clone();
        let count = self.checked.host().unsigned_argument(&attribute, 0)?;
        if !(1..=crate::base::limits::STAGE_VERTICES).contains(&count) {
            let most = crate::base::limits::STAGE_VERTICES;
            let message = format!("`[{}]` takes a number from 1 to {most}", kind.spellings()[0]);
            self.checked.error(Code::InvalidAttribute, attribute.name.span, message);
        }
        Some(count)
    }

    fn word<T: Copy>(
        &mut self,
        function: DeclId,
        kind: AttributeKind,
        words: &[(&str, T)],
    ) -> Option<T> {
        let attribute = self.checked.decls().attribute(function, kind)?;
        let (span, written) =
            (attribute.name.span, attribute.text().map(|text| self.checked.text(text)));
        let found = words.iter().find(|(word, _)| Some(*word) == written);
        if found.is_none() {
            let all = Vec::from_iter(words.iter().map(|(word, _)| format!("\"{word}\"")));
            let message = format!("here `[{}]` takes {}", kind.spellings()[0], all.join(" or "));
            self.checked.error(Code::InvalidAttribute, span, message);
        }
        found.map(|&(_, value)| value)
    }
}
