//! A form as an Excel workbook: a drop-down for the label, wrapped text, and the codebook.

use anyhow::{Result, ensure};
use rust_xlsxwriter::{
    DataValidation, DataValidationErrorStyle, DocProperties, ExcelDateTime, Format, FormatAlign,
    FormatBorder, Workbook, Worksheet,
};

use super::{Form, Section, codebook};
use crate::sheet::guard_formula;
use crate::table::Cell;
use crate::text::{clip_middle, printable};

const MAX_ROWS: usize = 1_048_575;

/// A cell holds 32,767 UTF-16 units, and a character may take two.
const MAX_CHARACTERS: usize = 16_000;

const HEADER: u32 = 0xdde5ee;
const TO_FILL: u32 = 0xfff8dc;
const RULE: u32 = 0xc8c8c8;

pub fn encode(form: &Form) -> Result<Vec<u8>> {
    ensure!(form.table.rows.len() <= MAX_ROWS, "there are more rows than XLSX holds: write CSV");
    let mut book = Workbook::new();
    // The time of writing would make the same sample give different bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&created));
    write_units(book.add_worksheet().set_name("Labels")?, form)?;
    if form.sections.iter().any(|section| section.taxonomy.is_some()) {
        write_codebook(book.add_worksheet().set_name("Codebook")?, &form.sections)?;
    }
    Ok(book.save_to_buffer()?)
}

fn wrapped() -> Format {
    Format::new().set_text_wrap().set_align(FormatAlign::Top)
}

fn heading() -> Format {
    wrapped().set_bold().set_background_color(HEADER)
}

/// A column's width in characters, and the look of its cells.
fn look(column: &str) -> (u8, Format) {
    let plain = wrapped().set_font_size(9).set_border_bottom(FormatBorder::Thin);
    let plain = plain.set_border_bottom_color(RULE);
    let centred = plain.clone().set_align(FormatAlign::Center);
    match column {
        "label" | "ruling" => {
            (8, centred.set_font_size(12).set_bold().set_background_color(TO_FILL))
        }
        "note" => (20, plain.set_background_color(TO_FILL)),
        "turn" | "action" => (7, centred),
        "call" | "gold_patch" | "agent_patch" => (56, plain.set_font_name("Courier New")),
        "result" | "ending" => (44, plain.set_font_name("Courier New")),
        "issue" | "text" => (48, plain),
        "prompt" | "thought" | "reason" => (34, plain),
        _ => (13, plain),
    }
}

fn write_units(sheet: &mut Worksheet, Form { table, to_fill, sections }: &Form) -> Result<()> {
    for (column, at) in table.layout.columns.iter().zip(0..) {
        let (width, format) = look(&column.key);
        // Without this mark, text that starts like a formula becomes one when its cell is edited.
        let guarded = format.clone().set_quote_prefix();
        sheet.set_column_width(at, width)?;
        sheet.write_with_format(0, at, &*printable(&column.key), &heading())?;
        for (cells, row) in table.rows.iter().zip(1..) {
            match &cells[usize::from(at)] {
                Cell::Missing => sheet.write_blank(row, at, &format),
                Cell::Int(number) => sheet.write_with_format(row, at, *number as f64, &format),
                other => {
                    let text = clip_middle(&printable(&other.plain()), MAX_CHARACTERS).into_owned();
                    let format = if guard_formula(&text) == text { &format } else { &guarded };
                    sheet.write_string_with_format(row, at, text, format)
                }
            }?;
        }
        if column.key == *to_fill {
            sheet.set_freeze_panes(1, at + 1)?;
            add_drop_downs(sheet, at, sections)?;
        }
    }
    Ok(())
}

fn add_drop_downs(sheet: &mut Worksheet, column: u16, sections: &[Section]) -> Result<()> {
    let mut first = 1;
    for section in sections.iter().filter(|section| section.rows > 0) {
        let last = first + section.rows as u32 - 1;
        // Excel has room for 255 characters of choices. Longer lists are left to the codebook.
        if let Ok(choices) = DataValidation::new().allow_list_strings(&section.labels) {
            let choices = choices.set_error_style(DataValidationErrorStyle::Warning);
            sheet.add_data_validation(first, column, last, column, &choices)?;
        }
        first = last + 1;
    }
    Ok(())
}

fn write_codebook(sheet: &mut Worksheet, sections: &[Section]) -> Result<()> {
    sheet.set_column_width(0, 9)?.set_column_width(1, 22)?.set_column_width(2, 110)?;
    let mut row = 0;
    for table in sections.iter().filter_map(|section| section.taxonomy.as_deref().map(codebook)) {
        sheet.write_with_format(row, 0, &table.layout.title, &Format::new().set_bold())?;
        let names = table.layout.columns.iter().map(|column| &column.title);
        sheet.write_row_with_format(row + 2, 0, names, &heading())?;
        row += 3;
        for cells in &table.rows {
            let texts = cells.iter().map(|cell| cell.plain().into_owned());
            sheet.write_row_with_format(row, 0, texts, &wrapped())?;
            row += 1;
        }
        sheet.write_row_with_format(row + 1, 0, ["", "", "Rules"], &heading())?;
        sheet.write_column_with_format(row + 2, 2, &table.layout.notes, &wrapped())?;
        row += table.layout.notes.len() as u32 + 4;
    }
    Ok(())
}
