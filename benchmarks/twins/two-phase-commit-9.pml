unsigned decision : 2 = 0;
unsigned heard : 9 = 0;
unsigned rm0 : 2 = 0;
unsigned prepared0 : 1 = 0;
unsigned rm1 : 2 = 0;
unsigned prepared1 : 1 = 0;
unsigned rm2 : 2 = 0;
unsigned prepared2 : 1 = 0;
unsigned rm3 : 2 = 0;
unsigned prepared3 : 1 = 0;
unsigned rm4 : 2 = 0;
unsigned prepared4 : 1 = 0;
unsigned rm5 : 2 = 0;
unsigned prepared5 : 1 = 0;
unsigned rm6 : 2 = 0;
unsigned prepared6 : 1 = 0;
unsigned rm7 : 2 = 0;
unsigned prepared7 : 1 = 0;
unsigned rm8 : 2 = 0;
unsigned prepared8 : 1 = 0;
active proctype world() {
end: do
  :: d_step { decision == 0 && heard == 511 -> decision = 2 }
  :: d_step { decision == 0 -> decision = 3 }
  :: d_step { rm0 == 0 -> rm0 = 1; prepared0 = 1 }
  :: d_step { rm0 == 0 -> rm0 = 3 }
  :: d_step { decision == 0 && prepared0 && !(heard & 1) -> heard = heard | 1 }
  :: d_step { decision != 0 && rm0 != decision -> rm0 = decision }
  :: d_step { rm1 == 0 -> rm1 = 1; prepared1 = 1 }
  :: d_step { rm1 == 0 -> rm1 = 3 }
  :: d_step { decision == 0 && prepared1 && !(heard & 2) -> heard = heard | 2 }
  :: d_step { decision != 0 && rm1 != decision -> rm1 = decision }
  :: d_step { rm2 == 0 -> rm2 = 1; prepared2 = 1 }
  :: d_step { rm2 == 0 -> rm2 = 3 }
  :: d_step { decision == 0 && prepared2 && !(heard & 4) -> heard = heard | 4 }
  :: d_step { decision != 0 && rm2 != decision -> rm2 = decision }
  :: d_step { rm3 == 0 -> rm3 = 1; prepared3 = 1 }
  :: d_step { rm3 == 0 -> rm3 = 3 }
  :: d_step { decision == 0 && prepared3 && !(heard & 8) -> heard = heard | 8 }
  :: d_step { decision != 0 && rm3 != decision -> rm3 = decision }
  :: d_step { rm4 == 0 -> rm4 = 1; prepared4 = 1 }
  :: d_step { rm4 == 0 -> rm4 = 3 }
  :: d_step { decision == 0 && prepared4 && !(heard & 16) -> heard = heard | 16 }
  :: d_step { decision != 0 && rm4 != decision -> rm4 = decision }
  :: d_step { rm5 == 0 -> rm5 = 1; prepared5 = 1 }
  :: d_step { rm5 == 0 -> rm5 = 3 }
  :: d_step { decision == 0 && prepared5 && !(heard & 32) -> heard = heard | 32 }
  :: d_step { decision != 0 && rm5 != decision -> rm5 = decision }
  :: d_step { rm6 == 0 -> rm6 = 1; prepared6 = 1 }
  :: d_step { rm6 == 0 -> rm6 = 3 }
  :: d_step { decision == 0 && prepared6 && !(heard & 64) -> heard = heard | 64 }
  :: d_step { decision != 0 && rm6 != decision -> rm6 = decision }
  :: d_step { rm7 == 0 -> rm7 = 1; prepared7 = 1 }
  :: d_step { rm7 == 0 -> rm7 = 3 }
  :: d_step { decision == 0 && prepared7 && !(heard & 128) -> heard = heard | 128 }
  :: d_step { decision != 0 && rm7 != decision -> rm7 = decision }
  :: d_step { rm8 == 0 -> rm8 = 1; prepared8 = 1 }
  :: d_step { rm8 == 0 -> rm8 = 3 }
  :: d_step { decision == 0 && prepared8 && !(heard & 256) -> heard = heard | 256 }
  :: d_step { decision != 0 && rm8 != decision -> rm8 = decision }
  od
}
