# A study's result as text, for demo.sh.
def pad_right($width): tostring | . + " " * ([$width - length, 1] | max);
def format_mm: if . == null then "-" else "\(. * 10 | round / 10) mm" end;
def format_row: "  " + ([.[0:-1][] | pad_right(13)] | add) + (.[-1] | tostring);
def format_warnings: (.Warnings // [])[] | "  Warning: \(.Message)";

def format_marks:
  [.Candidates[] | select(.Marked)]
  | if length == 0 then "  No marks"
    else
      ["Mark", "Segment", "Shape", "Diameter", "Height", "From anus", "Score", "Match"],
      (.[] | [.Id, .Segment, .Morphology, (.DiameterMm | format_mm), (.HeightMm | format_mm), (.DistanceFromAnusMm | format_mm),
              (.Score * 100 | round / 100), .Match // "-"])
      | format_row
    end;

"\nStudy \(.StudyInstanceUID)",
(.Reason // empty | "  \(.)"),
format_warnings,
(.Series[]
 | "\nSeries \(.SeriesNumber // .SeriesInstanceUID): " +
     if .Status == "Analyzed" then .Position else "\(.Status). \(.Reason)" end,
   format_warnings,
   (select(.Status == "Analyzed") | format_marks))
