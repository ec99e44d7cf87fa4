//! Reading runs again, for their text.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::file::{self, Batch};
use super::names;
use super::trial::{self, Trial};
use crate::run::{Run, RunInfo};

/// Gives `each` the index and the run of every info, on all cores and reading each file once.
/// The results are in the order of `infos`.
pub fn reread<T: Send>(
    infos: &[&RunInfo],
    each: &(dyn Fn(usize, Run) -> T + Sync),
) -> Vec<Result<T>> {
    let origin = |index: &usize| &infos[*index].origin;
    let mut order: Vec<usize> = (0..infos.len()).collect();
    order.sort_by_key(origin);
    let results: Vec<Mutex<Option<Result<T>>>> = infos.iter().map(|_| Mutex::new(None)).collect();
    let set = |index: usize, result| {
        results[index].lock().expect("no holder panics").get_or_insert(result);
    };
    order.par_chunk_by(|a, b| origin(a).path == origin(b).path).for_each(|wanted| {
        let take = |batch: Batch| {
            let row = batch.row.map(|row| row.position);
            let here = wanted[wanted.partition_point(|index| origin(index).row < row)..].iter();
            let mut here = here.take_while(|index| origin(index).row == row).peekable();
            for (position, log) in batch.sink.logs.into_iter().enumerate() {
                let mut asked = Vec::new();
                while let Some(&index) =
                    here.next_if(|index| origin(index).index as usize == position)
                {
                    asked.push(index);
                }
                let copies = std::iter::repeat_n(log.run, asked.len());
                for (index, run) in asked.into_iter().zip(copies) {
                    set(index, Ok(each(index, Run { info: infos[index].clone(), ..run })));
                }
            }
        };
        let mut positions: Vec<u64> = wanted.iter().filter_map(|index| origin(index).row).collect();
        positions.dedup();
        let problem = match read_place(&origin(&wanted[0]).path, &positions, &take) {
            Ok(()) => "it has changed since it was first read".into(),
            Err(error) => format!("{error:#}"),
        };
        for &index in wanted {
            set(index, Err(anyhow!(problem.clone()).context(infos[index].source.clone())));
        }
    });
    results
        .into_iter()
        .filter_map(|result| result.into_inner().expect("no holder panics"))
        .collect()
}

fn read_place(path: &Path, positions: &[u64], take: &(dyn Fn(Batch) + Sync)) -> Result<()> {
    let emit = |batch: Result<Batch, _>| batch.into_iter().for_each(take);
    if !positions.is_empty() {
        file::read_rows(path, positions, &emit)?;
    } else if !path.is_dir() {
        file::read(path, &|batch| emit(batch.map(with_prompt)))?;
    } else if let Some(batch) = file::read_folder(path)? {
        take(with_prompt(batch));
    } else if let Some(mut trial) = Trial::read(&names::parent(path)) {
        trial.batches(&[]).into_iter().take(1).for_each(take);
    }
    Ok(())
}

/// A log that lacks its prompt is given it by its trial.
fn with_prompt(batch: Batch) -> Batch {
    let lacks_it = batch
        .sink
        .logs
        .first()
        .is_some_and(|log| log.parent.is_none() && log.run.prompt.is_empty());
    let trial = lacks_it.then(|| Trial::read(&trial::around(&batch.sink.path)?)).flatten();
    let main = trial.and_then(|mut trial| trial.batches(&[]).into_iter().next());
    main.filter(|main| main.sink.path == batch.sink.path).unwrap_or(batch)
}
