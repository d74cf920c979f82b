use super::IrForm;
use crate::base::source::Span;
use crate::base::{Name, Names, Scalar};
use crate::ir::{
    AddressSpace, Builder, CastOp, Function, Global, MathOp, Module, Op, Storage, Symbol, Ty,
};

const SYMBOL: Symbol = Symbol { name: Name::EMPTY, mangled: Name::EMPTY, span: Span::NONE };

/// The first line of the verdict on a module with one function.
fn verdict(form: IrForm, build: impl FnOnce(&mut Builder)) -> Result<(), String> {
    let mut module = Module::default();
    let mut builder = Builder::new(&mut module, Function::new(SYMBOL, Vec::new(), Ty::VOID));
    build(&mut builder);
    builder.finish();
    let verdict = module.verify(&Names::default(), form);
    verdict.map_err(|fault| fault.lines().next().unwrap().to_owned())
}

fn variable_in(space: AddressSpace) -> impl Fn(&mut Builder) {
    move |builder| {
        let pointer = builder.module.terms.pointer(Ty::FLOAT, space);
        builder.emit(Op::Variable(Name::EMPTY), &[], pointer);
    }
}

#[test]
fn an_address_space_is_right_or_generic_until_simplification() {
    let wrong = Err("%0: its address space is wrong".to_owned());
    assert_eq!(verdict(IrForm::Concrete, variable_in(AddressSpace::Generic)), Ok(()));
    assert_eq!(verdict(IrForm::Concrete, variable_in(AddressSpace::Workgroup)), wrong);
    assert_eq!(verdict(IrForm::Simplified, variable_in(AddressSpace::Generic)), wrong);
    assert_eq!(verdict(IrForm::Legalized, variable_in(AddressSpace::Function)), Ok(()));
}

#[test]
fn a_specialization_constant_is_only_loaded() {
    let verdict = verdict(IrForm::Simplified, |builder| {
        let storage = Storage::SpecializationConstant { id: None };
        let id = builder.module.globals.push(Global::new(SYMBOL, Ty::UINT, storage));
        let (address, value) = (builder.global(id), builder.uint(1));
        builder.store(address, value);
    });
    assert_eq!(verdict, Err("a specialization constant is written".to_owned()));
}

#[test]
fn an_intrinsic_is_held_to_its_signature() {
    let sine_of = |ty, count| {
        move |builder: &mut Builder| {
            let args = vec![builder.zero(ty); count];
            builder.intrinsic(MathOp::Sin, &args, ty);
        }
    };
    assert_eq!(verdict(IrForm::Concrete, sine_of(Ty::FLOAT, 1)), Ok(()));
    let wrong_type = verdict(IrForm::Concrete, sine_of(Ty::INT, 1));
    assert_eq!(wrong_type, Err("%1: its types do not fit".to_owned()));
    let wrong_count = verdict(IrForm::Generic, sine_of(Ty::FLOAT, 2));
    assert_eq!(wrong_count, Err("%1: it has the wrong number of arguments".to_owned()));
}

#[test]
fn legalized_code_lacks_what_legalization_replaces() {
    let reinterpret = |builder: &mut Builder| {
        let word = builder.uint(1);
        builder.intrinsic(CastOp::Reinterpret, &[word], Ty::FLOAT);
    };
    assert_eq!(verdict(IrForm::Simplified, reinterpret), Ok(()));
    let left_over = verdict(IrForm::Legalized, reinterpret);
    assert_eq!(left_over, Err("%1: this form of the IR has no such intrinsic".to_owned()));
    let narrow = verdict(IrForm::Legalized, |builder| _ = builder.integer(Scalar::U16, 1));
    assert_eq!(narrow, Err("%0: legalization replaces its type".to_owned()));
}
