//! Tokens have their true bits, and every instruction decodes to what was encoded.

use fastrand::Rng;
use warpsmith_isa_amdil::abi::{Metadata, Passing};
use warpsmith_isa_amdil::*;

fn program(instruction: Instruction) -> Vec<Item> {
    let end = Instruction::new(Opcode::End, None, Vec::new());
    vec![Item::compute_header(), Item::Instruction(instruction), Item::Instruction(end)]
}

#[test]
fn no_field_is_reversed() {
    let swizzled = Some(SourceModifier { swizzle: 0o1011, ..Default::default() }.encode());
    let source = Operand { modifier: swizzled, ..Operand::new(RegisterKind::Literal, 2) };
    let items = program(Instruction::new(
        Opcode::Mov,
        Some(Operand::new(RegisterKind::Temporary, 1).masked(0b11)),
        vec![source],
    ));
    assert_eq!(encode(&items), [0, 0x0003_0200, 0x47, 0x0044_0001, 0x5, 0x0060_0002, 0x1011, 0x28]);
    assert_eq!(print(&items), "il_cs_2_0\nmov r1.xy__, l2.yyxy\nend\n");
    assert_eq!(LanguageToken { client: 9 }.encode(), 9);
    assert_eq!(SourceModifier { clamps: 1, ..Default::default() }.encode(), 0x0100_0000);
    assert_eq!(SourceModifier { negated: 0b0110, ..Default::default() }.encode(), 0x0880);
}

fn random_operand(rng: &mut Rng, depth: u32) -> Operand {
    let inner = |rng: &mut Rng| (depth > 0 && rng.bool()).then(|| Box::new(random_operand(rng, depth - 1)));
    let (index, dimension) = (inner(rng), inner(rng));
    let relative = (index.is_none() && rng.bool()).then(|| RelativeToken::decode(rng.u32(..)));
    let [modifier, immediate] = [(); 2].map(|()| rng.bool().then(|| rng.u32(..)));
    let plain = Operand::new(rng.choice(RegisterKind::ALL).unwrap(), rng.u16(..));
    Operand { modifier, relative, index, dimension, immediate, is_extended: rng.bool(), ..plain }
}

fn random_instruction(rng: &mut Rng, opcode: Opcode) -> Instruction {
    if opcode == Opcode::Comment {
        return Instruction::comment(&"text"[rng.usize(..4)..]);
    }
    let destination = (opcode.destinations() == 1).then(|| random_operand(rng, 2));
    let mut instruction =
        Instruction::new(opcode, destination, (0..opcode.sources()).map(|_| random_operand(rng, 2)).collect());
    instruction.control = rng.u32(..if opcode.is_unmodified() { 1 << 16 } else { 1 << 3 });
    let words = if opcode.holds() == Controls::Count { instruction.control } else { opcode.words() };
    instruction.words = (0..words).map(|_| rng.u32(..)).collect();
    if !opcode.is_unmodified() && opcode != Opcode::DclCb {
        [instruction.primary, instruction.secondary] = [(); 2].map(|()| rng.bool().then(|| rng.u32(..)));
    }
    instruction
}

#[test]
fn every_instruction_decodes_to_what_was_encoded() {
    let mut rng = Rng::with_seed(2);
    for opcode in Opcode::ALL.into_iter().filter(|opcode| ![Opcode::End, Opcode::Mdef].contains(opcode)) {
        for _ in 0..20 {
            let items = program(random_instruction(&mut rng, opcode));
            assert_eq!(decode(&encode(&items)).as_ref(), Ok(&items));
            assert_eq!(print(&items).lines().count(), 3);
        }
    }
}

#[test]
fn macros_come_before_the_header() {
    let definition = Instruction { control: 0xffff, ..Instruction::with_words(Opcode::Mdef, Vec::new(), &[0x102]) };
    let macro_items = [definition, Instruction::new(Opcode::Mend, None, Vec::new())].map(Item::Instruction);
    let items = [&macro_items[..], &program(Instruction::comment("after"))].concat();
    assert_eq!(decode(&encode(&items)), Ok(items));
}

#[test]
fn a_cut_or_unknown_stream_is_refused() {
    let tokens = encode(&program(random_instruction(&mut Rng::with_seed(3), Opcode::Mad)));
    (1..tokens.len()).for_each(|length| assert!(decode(&tokens[..length]).is_err()));
    assert_eq!(decode(&[0, 0x0003_0200, 550]), Err("at token 2: the opcode 550 is not supported".to_owned()));
    assert!(decode(&[0x6c69, 0x7363]).unwrap_err().contains("not the start of a program"));
}

#[test]
fn metadata_is_read_back_from_its_comments() {
    let mut metadata = Metadata { name: "odd:name".to_owned(), lds_bytes: 64, ..Metadata::default() };
    [Passing::GlobalPointer, Passing::Value(1), Passing::Value(24), Passing::LocalPointer]
        .into_iter()
        .for_each(|it| metadata.push(it));
    assert_eq!(metadata.arguments.iter().map(|argument| argument.offset).collect::<Vec<_>>(), [0, 16, 32, 64]);
    let mut read = Metadata::default();
    metadata.comments().iter().for_each(|comment| read.read(comment).unwrap());
    assert_eq!(read, metadata);
}
