#!/usr/bin/env bash
# One picking job as a Slurm job array, with a GPU for each shard. In the RELION project's folder:
#
#   export LUMEX=/path/to/lumex   # the folder that holds +lumex: the field folder of lumex.about
#   job=(CtfFind/job003/micrographs_ctf.star map.mrc Picks "'DefocusOffsets', -400:200:400")
#   shards=$(sbatch --parsable --array=1-8 cryoemSlurm.sh "${job[@]}")
#   sbatch --dependency=afterok:"$shards" cryoemSlurm.sh "${job[@]}"
#
# The last argument, which may be left out, holds options of lumex.cryoem.pick. Outside an array
# the script merges. A task that was killed resumes when it is run again, as with --array=3,5.
# For another number of shards than 8, also export SHARDS.
#
#SBATCH --job-name=pick
#SBATCH --gres=gpu:1
#SBATCH --mem=16G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

# Not the array's length, which is smaller when only some tasks are run again.
shards=${SHARDS:-8}

shard="'merge'"
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    shard="[$SLURM_ARRAY_TASK_ID $shards]"
fi

# Names pass through the environment, so they need no quoting.
export LUMEX=${LUMEX:?set LUMEX to the folder that holds +lumex}
export STAR=${1:?give the STAR file} MAP=${2:?give the map} FOLDER=${3:?give the output folder}
code="addpath(getenv('LUMEX')); options = {${4:-}};"
code+=" lumex.cryoem.pick(getenv('STAR'), getenv('MAP'), getenv('FOLDER'), options{:},"
code+=" 'Shard', $shard);"

# Or: matlab -batch "$code"
"${OCTAVE:-octave-cli}" --quiet --no-history --eval "$code"
